#include "logs/crash.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "base/unicode.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cassert>
#include <set>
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
    return crashPattern(crashTables().at("noise")).isFoundIn(line.text) || isExitNoise(line.text);
}

/// Returns the first line that is no noise and has `pattern`, or null. Asides count only if `withAsides`.
const ErrorLine* firstReal(std::span<const ErrorLine> lines, const char* key, bool withAsides = false)
{
    const auto line = std::ranges::find_if(lines, [&](const ErrorLine& each) {
        return (withAsides || !each.isAside) && crashPattern(crashTables().at(key)).isFoundIn(each.text) &&
               !isNoise(each);
    });
    return line == lines.end() ? nullptr : &*line;
}

/// Returns the script's own exception, an uncaught one first, else the sentence under the first code, else the
/// first other error.
const ErrorLine* causeWithoutSignature(std::span<const ErrorLine> lines)
{
    const ErrorLine* own = firstReal(lines, "own_exception");
    for (const ErrorLine* later = own; later && own->mayBeCaught;) {
        later = firstReal(lines.subspan(later - lines.data() + 1), "own_exception");
        own = later && !later->mayBeCaught ? later : own;
    }
    const ErrorMatch coded = firstMatch(lines, crashTables().at("code"));
    if (coded && (!own || coded.line < own)) {
        if (const auto cause = std::find_if_not(coded.line, lines.data() + lines.size(), isNoise);
            cause != lines.data() + lines.size())
            return cause;
    }
    return own ? own : firstReal(lines, "any_error");
}

/// Returns a line without its code, its time and the folders in it, and cut at its end if it is still long.
std::string reasonIn(std::string_view line)
{
    constexpr std::size_t longest = 160;
    std::string reason(line);
    for (const nlohmann::json& filler : crashTables().at("filler")) {
        for (Pattern::Groups found;
             crashPattern(filler).find(reason, found) && found[0].size() < reason.size();)
            reason.erase(found[0].data() - reason.data(), found[0].size());
    }
    const std::size_t end = reason.rfind(' ', longest);
    return reason.size() <= longest || end == std::string::npos ? elided(reason, longest)
                                                                : reason.substr(0, end) + "…";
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

/// `when` and `unless` are searched for in the report's text and the signs after it. `found` is the text of the
/// root's group.
std::vector<Message> remediesOf(const nlohmann::json& signature, const std::string& text,
                                const std::string& found)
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
                                  Message(remedy.at("message").get<std::string>(), found));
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
    if (crashTables().at("meanings").get<std::set<std::string>>().contains(crash.number))
        crash.details.emplace_back("failure.number", crash.number, Message("number." + crash.number));
    if (const auto ranked =
            std::ranges::find_if(lines, [](const ErrorLine& line) { return line.rank.has_value(); });
        !crash.cause.rank && ranked != lines.end())
        crash.cause.rank = ranked->rank;
    if (crash.cause.rank)
        crash.details.emplace_back("failure.rank", *crash.cause.rank);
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

struct SignatureMatch {
    const nlohmann::json* signature = nullptr;
    ErrorMatch root;
};

/// Within one report the table's order decides. Of separate ones, the first is the cause.
SignatureMatch findSignature(std::span<const ErrorLine> lines)
{
    SignatureMatch best;
    for (const nlohmann::json& each : crashTables().at("signatures")) {
        ErrorMatch match = firstMatch(lines, each.at("root"));
        if (!match || (each.contains("needs") && !firstMatch(lines, each["needs"])) ||
            (each.contains("unless") && firstMatch(lines, each["unless"])))
            continue;
        const bool mayFollow = each.value("echo", false) || each.contains("ending");
        if (!best.root || (!mayFollow && linesAbout(lines, best.root.line->line).data() > match.line))
            best = {&each, std::move(match)};
    }
    return best;
}

/// Returns the error that came before a signature's line and brought it about, or null.
const ErrorLine* causeBefore(std::span<const ErrorLine> lines, const SignatureMatch& match)
{
    const ErrorLine& root = *match.root.line;
    const std::span<const ErrorLine> before = lines.first(&root - lines.data());
    if (match.signature->contains("ending"))
        return causeWithoutSignature(before);
    const bool isEcho = match.signature->value("echo", false);
    const ErrorLine* earlier = firstReal(before, "own_exception", isEcho);
    const bool isApart = earlier && ((earlier->rank && root.rank && earlier->rank != root.rank) ||
                                     earlier < linesAbout(lines, root.line).data());
    return isEcho || isApart ? earlier : nullptr;
}

Crash crashInOwnWords(std::span<const ErrorLine> lines, const ErrorLine* cause)
{
    Crash crash{.cause = cause ? *cause : *std::ranges::min_element(lines, {}, &ErrorLine::isAside),
                .statesCause = cause != nullptr};
    addCrashDetails(crash, linesAbout(lines, crash.cause.line));
    crash.title = cause ? asText(reasonIn(cause->text)) : Message("crash.unstated");
    crash.isExplained = cause && firstMatch({cause, 1}, crashTables().at("code"));
    if (const ErrorLine* handled = firstReal(linesAbout(lines, crash.cause.line), "own_exception", true);
        cause && handled && handled < cause)
        crash.details.emplace_back("failure.before", handled->line, reasonIn(handled->text));
    if (!cause)
        crash.remedies.emplace_back("cure.find-errors");
    if (firstMatch(lines, crashTables().at("op").front()))
        crash.remedies.emplace_back("failure.try-shapes");
    return crash;
}

} // namespace

bool isExitNoise(std::string_view text)
{
    return crashPattern(crashTables().at("exit_noise")).isFoundIn(text);
}

Crash explainCrash(const LogFailure& failure, const TrainingLog* log, bool hasAllRanks)
{
    assert(!failure.lines.empty());
    std::span<const ErrorLine> lines = failure.lines;
    const SignatureMatch match = findSignature(lines);
    const auto& [signature, root] = match;
    if (!signature) {
        const ErrorLine* cause = causeWithoutSignature(lines);
        return crashInOwnWords(lines, cause ? cause : firstReal(lines, "own_exception", true));
    }
    const Message title(signature->at("title").get<std::string>(), root.text);
    if (const ErrorLine* earlier = causeBefore(lines, match)) {
        Crash crash = crashInOwnWords(lines.first(root.line - lines.data()), earlier);
        crash.details.emplace_back("failure.then-echo", root.line->line, title);
        return crash;
    }
    Crash crash{.cause = *root.line, .title = title, .meaning = Message(title.id + ".meaning", root.text)};
    lines = linesAbout(lines, crash.cause.line);
    // A signal comes from outside, so the lines about it tell nothing of it.
    const std::string ending = signature->value("ending", "");
    addCrashDetails(crash, ending.empty() ? lines : std::span(root.line, 1));
    if (ending == "killed" || ending == "interrupted")
        crash.ending = ending == "killed" ? Ending::Killed : Ending::Interrupted;
    crash.isEcho = signature->value("echo", false);
    crash.isOfMemory = signature->value("memory", false);
    if (crash.isOfMemory)
        crash.shortage = shortageIn(crash.cause.text);
    std::string text;
    for (const ErrorLine& line : lines)
        text += line.text + '\n';
    const bool isPyTorch =
        (log && log->framework == Framework::PyTorch) || (!crash.number.empty() && contains(text, "Error: "));
    for (const auto& [holds, sign] : {std::pair(log && log->isServing, "serving"),
                                      {isPyTorch, "pytorch"},
                                      {hasAllRanks, "all-ranks"},
                                      {crash.shortage && crash.shortage->isHeldElsewhere(), "held-elsewhere"},
                                      {crash.shortage && crash.shortage->isFragmented, "fragmented"}}) {
        if (holds)
            text += "<" + std::string(sign) + ">";
    }
    crash.remedies = remediesOf(*signature, text, root.text);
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
        const Crash crash = explainCrash(*log->failure);
        const auto timed = std::ranges::find_if(log->failure->lines, [&](const ErrorLine& line) {
            return line.time && line.line >= crash.cause.line;
        });
        failed.push_back({log, crash.isEcho || !crash.statesCause || crash.ending != Ending::Crashed,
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
