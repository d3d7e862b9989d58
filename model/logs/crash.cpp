#include "logs/crash.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cassert>
#include <tuple>

namespace npuscope {

namespace {

const nlohmann::json& crashTables()
{
    static const nlohmann::json tables = nlohmann::json::parse(embedded::crashes);
    return tables;
}

/// Returns the pattern of an expression of the tables, which is compiled only once.
const Pattern& crashPattern(const nlohmann::json& expression)
{
    static std::mutex mutex;
    static std::map<const nlohmann::json*, Pattern> compiled;
    const std::scoped_lock lock(mutex);
    return compiled.try_emplace(&expression, expression.get_ref<const std::string&>()).first->second;
}

struct ErrorMatch {
    const ErrorLine* line = nullptr;
    /// The text of the pattern's first group.
    std::string text;

    explicit operator bool() const { return line != nullptr; }
};

ErrorMatch firstMatch(std::span<const ErrorLine> lines, const Pattern& pattern)
{
    Pattern::Groups found;
    const auto line =
        std::ranges::find_if(lines, [&](const ErrorLine& each) { return pattern.find(each.text, found); });
    return line == lines.end() ? ErrorMatch() : ErrorMatch{&*line, std::string(found[1])};
}

/// Returns the match of the first of `expressions` that matches any line.
ErrorMatch firstMatch(std::span<const ErrorLine> lines, const nlohmann::json& expressions)
{
    for (const nlohmann::json& expression : expressions) {
        if (ErrorMatch match = firstMatch(lines, crashPattern(expression)))
            return match;
    }
    return {};
}

bool isNoise(const ErrorLine& line)
{
    return crashPattern(crashTables().at("noise")).isFoundIn(line.text);
}

/// Returns the first Python exception that is not the runtime's own, or null.
const ErrorLine* firstException(std::span<const ErrorLine> lines)
{
    static const Pattern exception(R"(^[\w.]*(?:Error|Exception|Interrupt|Exit)\b)");
    const auto line = std::ranges::find_if(lines, [](const ErrorLine& each) {
        return exception.isFoundIn(each.text) && !isNoise(each) &&
               !crashPattern(crashTables().at("of_runtime")).isFoundIn(each.text);
    });
    return line == lines.end() ? nullptr : &*line;
}

/// Returns the first line with a code, else the first of a plog, else an exception, else the first error.
const ErrorLine& causeWithoutSignature(std::span<const ErrorLine> lines)
{
    assert(!lines.empty());
    static const Pattern plog(R"(\[ERROR\] [A-Z_]+\()");
    if (const ErrorMatch coded = firstMatch(lines, crashTables().at("code"))) {
        const auto cause = std::find_if_not(lines.begin() + (coded.line - lines.data()), lines.end(), isNoise);
        if (cause != lines.end())
            return *cause;
    }
    const auto logged = std::ranges::find_if(
        lines, [](const ErrorLine& line) { return plog.isFoundIn(line.text) && !isNoise(line); });
    if (logged != lines.end())
        return *logged;
    if (const ErrorLine* exception = firstException(lines))
        return *exception;
    const auto first = std::ranges::find_if_not(lines, isNoise);
    return first == lines.end() ? lines.front() : *first;
}

std::optional<MemoryShortage> shortageIn(std::string_view text)
{
    const auto bytesOf = [&](const char* before, const char* after) -> std::optional<std::int64_t> {
        Pattern::Groups found;
        if (!Pattern(fmt::format(R"({}(\d{{1,6}}(?:\.\d+)?) (bytes|[KMG]iB){})", before, after))
                 .find(text, found))
            return std::nullopt;
        return std::llround(std::ldexp(std::stod(std::string(found[1])),
                                       10 * static_cast<int>(std::string_view("bKMG").find(found[2].front()))));
    };
    const auto capacity = bytesOf("", " total capacity");
    const auto reserved = bytesOf("", " reserved in total");
    const auto free = bytesOf("", " free");
    const auto allocated = bytesOf("", " already allocated");
    const auto asked = bytesOf("allocate ", "");
    if (!capacity || !reserved || !free || !allocated || !asked)
        return std::nullopt;
    return MemoryShortage{*capacity, *reserved,
                          *free,     *reserved - *allocated > std::max(*asked, *capacity / 20),
                          *asked,    *allocated};
}

/// `when` and `unless` are searched for in the report's text and the signs after it.
std::vector<Message> remediesOf(const nlohmann::json& signature, const std::string& text)
{
    std::vector<Message> remedies;
    for (const nlohmann::json& remedy : signature.at("remedies")) {
        const auto countFound = [&](const char* key) -> std::size_t {
            if (!remedy.contains(key))
                return 0;
            return std::ranges::count_if(
                remedy[key], [&](const nlohmann::json& sign) { return crashPattern(sign).isFoundIn(text); });
        };
        if (countFound("unless") == 0 &&
            countFound("when") == remedy.value("when", nlohmann::json::array()).size())
            remedies.emplace_back("basis." + remedy.at("basis").get<std::string>(),
                                  Message(remedy.at("message").get<std::string>()));
    }
    return remedies;
}

void addCrashDetails(Crash& crash, std::span<const ErrorLine> lines)
{
    static const Pattern vendor(R"(^(?:Possible Cause|Solution):)");
    static const Pattern surfaced("[Ss]ynchroniz|stacktrace may be inaccurate");
    constexpr std::size_t longCodedLine = 400;
    const ErrorMatch coded = firstMatch(lines, crashTables().at("code"));
    const ErrorMatch ownCode = firstMatch({&crash.cause, 1}, crashTables().at("code"));
    crash.code = ownCode ? ownCode.text : coded.text;
    crash.number = firstMatch(lines, crashTables().at("number")).text;
    // A long line with a code is a dump of registers.
    if (coded && !ownCode && !isNoise(*coded.line) && coded.line->text.size() < longCodedLine)
        crash.details.emplace_back("failure.coded", coded.line->line, coded.line->text);
    for (const auto& [key, id] :
         {std::pair("op", "failure.op"), {"kernel", "failure.kernel"}, {"collective", "failure.collective"}}) {
        if (const ErrorMatch match = firstMatch(lines, crashTables().at(key)))
            crash.details.emplace_back(id, match.text);
    }
    const auto ranked =
        std::ranges::find_if(lines, [](const ErrorLine& line) { return line.rank.has_value(); });
    if (crash.cause.rank)
        crash.details.emplace_back("failure.rank", *crash.cause.rank);
    else if (ranked != lines.end())
        crash.details.emplace_back("failure.rank", ranked->rank.value());
    // The vendor's advice counts only in the cause's own block. The next code starts another block.
    for (const ErrorLine& line : lines) {
        if (line.line > crash.cause.line && firstMatch({&line, 1}, crashTables().at("code")))
            break;
        if (line.line + 3 > crash.cause.line && vendor.isFoundIn(line.text))
            crash.details.emplace_back("failure.vendor-says", line.text);
    }
    if (firstMatch(lines, crashTables().at("kernel")) && firstMatch(lines, surfaced))
        crash.details.emplace_back("failure.surfaced");
}

/// Returns the lines near `line`, since a log may go on for long after one error, and then fail of another.
std::span<const ErrorLine> linesAbout(std::span<const ErrorLine> lines, std::uint64_t line)
{
    constexpr std::uint64_t reach = 60;
    return {std::ranges::lower_bound(lines, line - std::min(line, reach), {}, &ErrorLine::line),
            std::ranges::upper_bound(lines, line + reach, {}, &ErrorLine::line)};
}

} // namespace

Crash explainCrash(const TrainingLog& log, std::uint64_t lastStepLine, bool hasAllRanks)
{
    const LogFailure& failure = log.failure.value();
    const ErrorLine only{failure.text, failure.line};
    std::span<const ErrorLine> lines = failure.lines.empty() ? std::span(&only, 1) : std::span(failure.lines);
    if (const auto fatal = std::ranges::upper_bound(lines, lastStepLine, {}, &ErrorLine::line);
        std::any_of(fatal, lines.end(), std::not_fn(isNoise)))
        lines = {fatal, lines.end()};

    const nlohmann::json* signature = nullptr;
    ErrorMatch root;
    for (const nlohmann::json& each : crashTables().at("signatures")) {
        ErrorMatch match = firstMatch(lines, each.at("root"));
        if (!match || (each.contains("needs") && !firstMatch(lines, each["needs"])))
            continue;
        // Within one report the table's order decides. Of separate ones, the first is the cause.
        if (!root || (!each.value("echo", false) && linesAbout(lines, root.line->line).data() > match.line)) {
            signature = &each;
            root = std::move(match);
        }
    }
    Crash crash;
    if (signature && signature->value("echo", false)) {
        if (const ErrorLine* earlier = firstException(lines.first(root.line - lines.data()))) {
            crash.cause = *earlier;
            addCrashDetails(crash, {earlier, 1});
            crash.details.emplace_back("failure.then-echo", root.line->line,
                                       Message(signature->at("title").get<std::string>()));
            return crash;
        }
    }
    crash.cause = root ? *root.line : causeWithoutSignature(lines);
    lines = linesAbout(lines, crash.cause.line);
    addCrashDetails(crash, lines);
    if (failure.lines.empty())
        crash.code = failure.code;
    if (!signature)
        return crash;

    crash.title = Message(signature->at("title").get<std::string>(), root.text);
    crash.meaning = Message(signature->at("meaning").get<std::string>(), root.text);
    crash.isEcho = signature->value("echo", false);
    crash.isOfMemory = signature->value("memory", false);
    if (crash.isOfMemory)
        crash.shortage = shortageIn(crash.cause.text);
    std::string text;
    for (const ErrorLine& line : lines)
        text += line.text + '\n';
    const bool isPyTorch =
        log.framework == Framework::PyTorch || (!crash.number.empty() && contains(text, "Error: "));
    for (const auto& [holds, sign] : {std::pair(log.isServing, "serving"),
                                      {isPyTorch, "pytorch"},
                                      {hasAllRanks, "all-ranks"},
                                      {crash.shortage && crash.shortage->isHeldElsewhere(), "held-elsewhere"},
                                      {crash.shortage && crash.shortage->isFragmented, "fragmented"}}) {
        if (holds)
            text += "<" + std::string(sign) + ">";
    }
    crash.remedies = remediesOf(*signature, text);
    return crash;
}

FirstFailure findFirstFailure(std::span<const std::shared_ptr<const TrainingLog>> logs)
{
    struct Failed {
        std::shared_ptr<const TrainingLog> log;
        bool isEcho = false;
        std::optional<Nanos> time;
    };
    std::vector<Failed> failed;
    for (const std::shared_ptr<const TrainingLog>& log : logs) {
        if (!log->failure)
            continue;
        const Crash crash = explainCrash(*log);
        const auto timed = std::ranges::find_if(log->failure->lines, [&](const ErrorLine& line) {
            return line.time && line.line >= crash.cause.line;
        });
        failed.push_back({log, crash.isEcho || isNoise(crash.cause),
                          timed == log->failure->lines.end() ? std::nullopt : timed->time});
    }
    if (failed.empty())
        return {};
    std::ranges::stable_sort(failed, {},
                             [](const Failed& each) { return std::tuple(each.isEcho, !each.time, each.time); });
    const Failed& first = failed.front();
    const bool isCertain = std::all_of(failed.begin() + 1, failed.end(), [&](const Failed& other) {
        return other.isEcho != first.isEcho || (first.time && other.time > first.time);
    });
    return {first.log, failed.size(), isCertain};
}

} // namespace npuscope
