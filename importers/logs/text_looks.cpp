#include "logs/text_looks.h"

#include "base/pattern.h"
#include "base/strings.h"
#include "io/folder.h"
#include "io/text_source.h"
#include "logs/log_names.h"

namespace npuscope {

void OutputSigns::add(const TextLine& line, const Cues& cues)
{
    static const Pattern logged(
        R"(^.{0,60}?(?:\b(?:INFO|DEBUG|WARN|WARNING|ERROR|CRITICAL)\b|\d\d:\d\d:\d\d|\[(?:info|rank\d+)\])|(?:^|\.py:\d+: )\w*(?:Error|Exception|Warning): )");
    if (constexpr std::size_t mostLines = 5000; m_lines == mostLines)
        return;
    ++m_lines;
    if (logged.isFoundIn(line.text))
        ++m_logged;
    m_series.add(line, cues);
}

bool OutputSigns::isOutput() &&
{
    const auto tellsOfSteps = [](const LineSeries& kind) {
        return kind.lines.size() > 2 && std::ranges::any_of(kind.columns, [](const SeriesColumn& column) {
                   return std::ranges::any_of(std::array{LogWord::Counter, LogWord::BatchCounter,
                                                         LogWord::StepTime, LogWord::StepRate, LogWord::Loss},
                                              [&](LogWord word) { return hasLogWord(word, column.name); }) ||
                          containsNoCase(column.name, "epoch");
               });
    };
    return (m_logged > 0 && m_logged * 16 >= m_lines) ||
           std::ranges::any_of(std::move(m_series).finish().kinds, tellsOfSteps);
}

bool isWrittenByHand(const Path& path)
{
    constexpr auto extensions = std::to_array<std::string_view>(
        {".py",   ".pyi",    ".ipynb",    ".sh",    ".bash", ".slurm", ".md",   ".rst", ".tex",
         ".html", ".xml",    ".js",       ".json",  ".yaml", ".yml",   ".toml", ".ini", ".cfg",
         ".conf", ".config", ".c",        ".cc",    ".cpp",  ".cu",    ".h",    ".hpp", ".patch",
         ".diff", ".pbtxt",  ".prototxt", ".proto", ".ir",   ".dot",   ".svg"});
    const std::string name = lowered(nameOf(path));
    return name.starts_with("readme") || name.starts_with("changelog") || name.starts_with('.') ||
           std::ranges::find(extensions, lowered(path.extension().string())) != extensions.end();
}

Message describeLooks(const Path& path, std::string_view head)
{
    static const Pattern code(
        R"((?m)^(?:#!|import \w|from [\w.]+ import |def \w+\(|class \w+[(:]|#include |export \w+=))");
    static const Pattern markup(R"((?m)^(?:#{1,3} \w.*\r?\n\r?\n|```|\s*<[!?a-zA-Z]))");
    static const Pattern settings(R"((?m)(?:^\s*[\w.-]+ ?[:=].*\r?\n){3})");
    static const Pattern table(R"(\A(?:[^\n]*[,;\t][^\s][^\n]*\n){2})");
    if (!isText(head))
        return Message("looks.binary");
    if (trimmed(head).starts_with('{') || lowered(nameOf(path)).ends_with(".json"))
        return Message("looks.json");
    for (const auto& [pattern, id] : {std::pair(&code, "looks.code"),
                                      {&markup, "looks.document"},
                                      {&settings, "looks.settings"},
                                      {&table, "looks.table"}}) {
        if (pattern->isFoundIn(head))
            return Message(id);
    }
    return Message("looks.prose");
}

} // namespace npuscope
