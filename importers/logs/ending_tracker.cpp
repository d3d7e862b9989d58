#include "logs/ending_tracker.h"

#include "base/strings.h"
#include "io/numbers.h"
#include "logs/crash.h"
#include "logs/log_names.h"

#include <nlohmann/json.hpp>

namespace npuscope {

namespace {

/// A job prints at least this many ordinary lines as it starts.
constexpr std::uint64_t outputOfStartUp = 3;
/// A job's script and its other processes print up to this many ordinary lines after its end.
constexpr std::uint64_t longestEpilogue = 30;
/// This many ordinary lines leave any error behind.
constexpr std::uint64_t longestOutput = 300;
constexpr int stepsOfNewLaunch = 3;
/// Other ranks print up to this many lines of steps before they notice that one is gone.
constexpr int stepsOfOtherRanks = 20;
constexpr std::uint64_t outputOfStep = longestEpilogue / stepsOfNewLaunch;

Pattern endPattern(const char* key)
{
    return Pattern(logKnowledge().at("ends").at(key).get<std::string>());
}

/// Every core and rank repeats a report with other numbers. Only codes tell reports apart.
std::uint64_t hashOfReport(std::string_view text)
{
    static const Pattern code(R"(\bE[A-Z\d]\d{4}\b|code(?: is| *[:=]) -?\d+)");
    Pattern::Groups found;
    std::uint64_t hash = code.find(text, found) ? std::hash<std::string_view>()(found[0]) : 0;
    for (const char c : text) {
        if (!isDigit(c))
            hash = hash * 131 + static_cast<unsigned char>(c);
    }
    return hash;
}

} // namespace

bool EndingTracker::add(const TextLine& line, const Cues& cues, Advance advance, bool reportsFault)
{
    const bool mayTell =
        reportsFault || cues.has(Cue::Error, Cue::Traceback, Cue::Failure, Cue::End, Cue::Totals);
    // Whoever shares a log may quote an error in a comment below it.
    if ((!mayTell && m_processes.empty() && m_finishLine == 0) || line.text.starts_with("# "))
        return false;
    constexpr std::size_t mostProcesses = 4096;
    LineOrigin origin = originOf(line.text);
    if (m_processes.size() >= mostProcesses && !m_processes.contains(origin.process))
        origin.process = 0;
    if (trimmed(origin.text).empty())
        return false;
    Process& process = m_processes[origin.process];
    std::optional<Role> role;
    if (process.traceback || cues.has(Cue::Error, Cue::Traceback, Cue::End))
        role = readTraceback(line, origin, process);
    const bool isException = role.has_value();
    // A traceback quotes source code, which may hold any words.
    const bool isQuoted = process.traceback && origin.text.starts_with("    ");
    if (mayTell && !isQuoted && role != Role::Ignored) {
        if (const std::optional<Role> end = roleOfEnd(origin.text); !role || end >= Role::Fatal)
            role = std::max(role, end);
        if (!role && reportsFault)
            role = Role::Error;
        else if (!role && cues.has(Cue::Error) && contains(origin.text, "[ERROR]"))
            role = Role::Aside;
        else if (!role)
            readNews(line, origin.text);
    }
    process.announced = role < Role::Error ? roleOfNextTraceback(origin.text, cues) : std::nullopt;

    if (role)
        keep(line, origin, *role);
    else if (advance != Advance::None && !origin.text.starts_with("  ") && m_finishLine != line.number)
        goOn(advance);
    else if (!process.traceback)
        readOther(line, origin, process);
    // A process that tries again has outlived its errors, even if it says so in a warning or in an error.
    static const Pattern retry = endPattern("retry");
    if (!m_entries.empty() && !isException && !process.traceback && retry.isFoundIn(origin.text))
        ++process.output;
    // With nothing to follow up, lines without a cue can be passed over again.
    const auto isBusy = [](const auto& each) { return each.second.traceback || each.second.announced; };
    if (constexpr std::size_t mostBusy = 64;
        m_entries.empty() && (m_processes.size() > mostBusy || std::ranges::none_of(m_processes, isBusy)))
        m_processes.clear();
    return role.has_value();
}

/// Returns a role for the line that ends a traceback, whose text `origin` is then cut to.
std::optional<EndingTracker::Role> EndingTracker::readTraceback(const TextLine& line, LineOrigin& origin,
                                                                Process& process)
{
    static const Pattern warned(R"(\bW\d{4} \d\d:|\bWARNING\b)");
    static const Pattern outermost(
        R"(File "(?:(?!.*-packages/)|.*__main__\.py).*, in <module>|in _run_module_as_main)");
    static const Pattern ofHelper(", in (?:_run_finalizers|_feed|_bootstrap|_bootstrap_inner)$");
    static const Pattern exception(
        R"(^[\w.]*\w(?:Error|Exception|Interrupt)(?:\([\w.]+\))?(?::(?! *[-\d.e]+ *$)|$)|^Exception: )");
    // Within a traceback, an exception may stand behind any prefix and have any name.
    static const Pattern closing(
        R"((?<![\w.'"]|raise |except )[\w.]*(?:Error|Exception|Interrupt)(?:\([\w.]+\))?(?:: |:?$)|^(?:(?:[a-z_]\w*\.)+[A-Za-z]+|(?:[A-Z][a-z]+){2,})(?<!Warning)(?:: |$))");
    const std::string_view text = origin.text;
    if (const std::size_t at = text.find("Traceback (most recent call last)"); at != std::string_view::npos) {
        const std::string_view prefix = line.text.substr(0, text.data() + at - line.text.data());
        const std::optional<Role> said = contains(prefix, "ERROR") ? Role::Error : process.announced;
        // IPython and rich draw only tracebacks that nothing caught, and put no colon after the heading.
        const Role guessed = trimmed(text).ends_with(':') ? Role::Error : Role::Fatal;
        process.traceback = warned.isFoundIn(prefix) ? Role::Ignored : said.value_or(guessed);
        process.awaitsFrame = !said && process.traceback == Role::Error;
        process.reportLines = 0;
        return std::nullopt;
    }
    if (process.traceback && contains(text, "File \"")) {
        if (std::exchange(process.awaitsFrame, false) && outermost.isFoundIn(text))
            process.traceback = Role::Fatal;
        else if (process.traceback == Role::Error && ofHelper.isFoundIn(text))
            process.traceback = Role::Aside;
        return std::nullopt;
    }
    const bool isHandled = text.starts_with("During handling of the above exception");
    if (isHandled || text.starts_with("The above exception was the direct cause")) {
        const auto above =
            std::ranges::find(m_entries.rbegin(), m_entries.rend(), origin.process, &Entry::process);
        if (above != m_entries.rend() && above->role < Role::Fatal) {
            above->role = isHandled ? Role::Aside : above->role;
            above->isReason = !isHandled;
        }
    }
    // An exception group draws a bar before each of its lines.
    const bool mayClose = process.traceback && (!text.starts_with("    ") || text.starts_with("    | "));
    Pattern::Groups found;
    if (!(mayClose ? closing : exception).find(text, found))
        return std::nullopt;
    origin.text = text.substr(found[0].data() - text.data());
    const Role role = std::exchange(process.traceback, std::nullopt).value_or(Role::Error);
    return role >= Role::Error && origin.text.starts_with("KeyboardInterrupt") ? Role::Verdict : role;
}

std::optional<EndingTracker::Role> EndingTracker::roleOfNextTraceback(std::string_view text, const Cues& cues)
{
    static const Pattern ignored("^(?:Exception ignored|Error in atexit|--- Logging error)");
    static const Pattern side(R"(^(?:(?:ERROR: +)?Exception in (?:thread|ASGI)|Process \S+:$))");
    static const Pattern logged(R"(\bERROR\b)");
    if (text.starts_with("-- Process "))
        return Role::Fatal;
    if (side.isFoundIn(text))
        return Role::Aside;
    if (cues.has(Cue::Error) && ignored.isFoundIn(text))
        return Role::Ignored;
    return cues.has(Cue::Error) && logged.isFoundIn(text) ? std::optional(Role::Error) : std::nullopt;
}

std::optional<EndingTracker::Role> EndingTracker::roleOfEnd(std::string_view text)
{
    static const std::array patterns{std::pair(endPattern("launcher"), Role::Verdict),
                                     std::pair(endPattern("fatal"), Role::Fatal),
                                     std::pair(endPattern("error"), Role::Error)};
    for (const auto& [pattern, role] : patterns) {
        if (pattern.isFoundIn(text))
            return role;
    }
    return std::nullopt;
}

/// Reads a rank in torchrun's table of failures, or a word that the work is done.
void EndingTracker::readNews(const TextLine& line, std::string_view text)
{
    static const Pattern finish = endPattern("finish");
    static const Pattern finishWords = endPattern("finish_words");
    static const Pattern exitZero = endPattern("exit_zero");
    static const Pattern part = endPattern("part");
    static const Pattern tableRank(R"(^\s+rank +: (\d{1,6}) \((local_rank: \d+)\))");
    if (Pattern::Groups found; tableRank.find(text, found)) {
        m_tableRank = parseIndex(found[1]);
        for (Entry& entry : m_entries) {
            if (contains(entry.error.text, std::string(found[2]) + " (pid"))
                entry.error.rank = m_tableRank;
        }
    } else if (const bool isExit = exitZero.isFoundIn(text);
               finish.isFoundIn(text) || ((isExit || finishWords.isFoundIn(text)) && !part.isFoundIn(text))) {
        // Platforms report the status of their own wrapper, which clears no error.
        for (Entry& entry : m_entries) {
            entry.isOfFatal =
                entry.isOfFatal || (isExit && m_finishLine == 0 && entry.role == Role::Error && isLive(entry));
        }
        // A script may say so right after its job has died.
        m_sawStartUp = m_sawStartUp || (m_stepsSinceEnd == 0 && m_output - m_errorOutput >= outputOfStartUp);
        if (!hasFatal() ||
            m_output - m_errorOutput >= (hasVerdict() || isExit ? longestEpilogue : outputOfStartUp))
            leaveErrors();
        m_finishLine = m_endLine = line.number;
        m_finishOutput = m_output;
        m_stepsSinceEnd = 0;
    }
}

void EndingTracker::readOther(const TextLine& line, const LineOrigin& origin, Process& process)
{
    static const Pattern ofReport(
        R"(^(?:\s{4,}\S|\s*(?:Possible Cause|Solution|\[Error\]|Since the operator is called)|.*\[FUNC:))");
    static const Pattern start = endPattern("start");
    static const Pattern aftermath = endPattern("aftermath");
    if (m_entries.empty() && m_finishLine == 0)
        return;
    const std::string_view text = origin.text;
    // Python's frames quote source code, which may hold any words.
    process.reportLines = contains(text, "File \"") ? 0 : process.reportLines - 1;
    if (process.reportLines > 0 && (process.awaitsText || ofReport.isFoundIn(text))) {
        const int left = process.reportLines;
        keep(line, origin, process.awaitsText ? Role::Error : Role::Aside);
        process.reportLines = left;
    } else if (start.isFoundIn(text) && (hasFatal() || m_finishLine > 0)) {
        startLaunch();
    } else if (!aftermath.isFoundIn(line.text) && !isSpace(text.front())) {
        process.reportLines = 0;
        ++process.output;
        ++m_output;
        const bool isLongPast = m_output - m_errorOutput >= longestOutput;
        if (isLongPast && hasVerdict())
            startLaunch();
        else if (isLongPast && !hasFatal())
            surviveErrors();
    }
}

void EndingTracker::keep(const TextLine& line, const LineOrigin& origin, Role role)
{
    static const Pattern heading(R"((?:Inner Error(?:, Please contact support engineer)?!?|^[\w.]+:)\s*$)");
    constexpr int longestReport = 30;
    constexpr std::size_t atEachEnd = 150;
    if (role == Role::Ignored)
        return;
    Process& process = m_processes[origin.process];
    const std::uint64_t hash = hashOfReport(origin.text);
    process.reportIsFatal = role >= Role::Fatal || (process.reportIsFatal && process.reportLines > 0);
    process.reportLines = role == Role::Verdict ? 0 : longestReport;
    process.awaitsText = heading.isFoundIn(origin.text) && !contains(origin.text, "ChildFailedError");
    const bool familiar = role > Role::Aside && role < Role::Fatal && isFamiliar(origin.text);
    if (familiar || (role < Role::Fatal && isExitNoise(origin.text)))
        role = Role::Aside;
    if (role >= Role::Fatal) {
        m_endLine = line.number;
        m_stepsSinceEnd = 0;
        m_sawStartUp = false;
    }
    auto entry = std::ranges::find(m_entries, hash, &Entry::hash);
    if (entry == m_entries.end() || m_output - entry->allOutput >= longestEpilogue) {
        if (entry != m_entries.end() || m_entries.size() == 2 * atEachEnd)
            m_entries.erase(entry != m_entries.end() ? entry : m_entries.begin() + atEachEnd);
        const bool isTableRow = role == Role::Verdict && trimmed(origin.text).starts_with("exitcode");
        m_entries.push_back({{keptText(origin.text.substr(0, origin.text.find("[FUNC:"))), line.number,
                              timestampIn(line.text), isTableRow ? m_tableRank : rankIn(line.text)},
                             role,
                             hash});
        entry = std::prev(m_entries.end());
    }
    // Where tracebacks run into each other, only the first exception has its heading.
    if (role >= Role::Fatal)
        entry->role = std::max(entry->role, role);
    entry->isOfFatal = entry->isOfFatal || process.reportIsFatal;
    entry->isFamiliar = familiar;
    entry->process = origin.process;
    entry->ownOutput = process.output;
    entry->allOutput = m_errorOutput = m_output;
}

/// An exception is known by its type and first words, since the rest may quote the data.
bool EndingTracker::isFamiliar(std::string_view text)
{
    static const Pattern type(R"(^[\w.]+(?:Error|Exception):.{0,12})");
    constexpr std::size_t mostKinds = 10'000;
    if (m_firstOutputs.size() == mostKinds)
        m_firstOutputs.clear();
    Pattern::Groups found;
    const std::uint64_t hash = hashOfReport(type.find(text, found) ? found[0] : text);
    // Many ranks that fail at once print much between their reports, but no step.
    const std::uint64_t progress = m_output + m_steps * longestOutput;
    return progress - m_firstOutputs.try_emplace(hash, progress).first->second >= longestOutput;
}

void EndingTracker::goOn(Advance advance)
{
    if (m_stepsSinceEnd == 0)
        m_sawStartUp = m_output - m_errorOutput >= outputOfStartUp;
    m_output += outputOfStep;
    ++m_steps;
    if (!hasFatal()) {
        surviveErrors();
        // A bar after the end may be that of an evaluation.
        if (m_finishLine > 0 && advance == Advance::Step && ++m_stepsSinceEnd == stepsOfNewLaunch)
            startLaunch();
    } else if (++m_stepsSinceEnd >= (hasVerdict() || m_sawStartUp ? stepsOfNewLaunch : stepsOfOtherRanks)) {
        leaveErrors();
    }
}

/// The log has gone on. A script that catches an error at its top level prints what looks like a fatal one.
void EndingTracker::leaveErrors()
{
    if (hasVerdict() || (hasFatal() && m_sawStartUp))
        startLaunch();
    else
        surviveErrors();
}

bool EndingTracker::hasVerdict() const
{
    return std::ranges::count(m_entries, Role::Verdict, &Entry::role) > 0;
}

bool EndingTracker::hasFatal() const
{
    return std::ranges::any_of(m_entries, &Entry::isOfFatal);
}

bool EndingTracker::isLive(const Entry& entry)
{
    if (entry.role == Role::Verdict)
        return true;
    return m_output - entry.allOutput < longestEpilogue &&
           (entry.isOfFatal || m_processes[entry.process].output == entry.ownOutput);
}

void EndingTracker::surviveErrors()
{
    for (const Entry& entry : std::exchange(m_entries, {})) {
        if (entry.role < Role::Error && !entry.isFamiliar)
            continue;
        if (!m_survived)
            m_survived = {.kind = MessageKind::Error, .text = entry.error.text, .firstLine = entry.error.line};
        ++m_survived->count;
    }
}

Ending EndingTracker::judgeLaunch(std::optional<LogFailure>& failure)
{
    const Ending otherwise = m_finishLine > 0 ? Ending::Finished : Ending::Unfinished;
    const auto linesThat = [&](auto holds) {
        LogFailure kept{.finishLine = m_finishLine};
        for (const Entry& entry : m_entries) {
            if (!holds(entry))
                continue;
            kept.lines.push_back(entry.error);
            kept.lines.back().isAside = entry.role == Role::Aside;
            kept.lines.back().mayBeCaught = entry.role == Role::Error && !entry.isReason;
        }
        return kept;
    };
    const auto isLast = [&](const Entry& entry) { return isLive(entry); };
    if (std::ranges::none_of(m_entries, [&](const Entry& entry) {
            return (entry.isOfFatal || (m_finishLine == 0 && entry.role >= Role::Error)) && isLast(entry);
        })) {
        surviveErrors();
        return otherwise;
    }
    failure = linesThat(isLast);
    // What only follows from another error sends the search further back.
    if (const Crash crash = explainCrash(*failure); crash.isEcho || !crash.statesCause)
        failure = linesThat([&](const Entry& entry) {
            return entry.isOfFatal || m_processes[entry.process].output - entry.ownOutput < longestEpilogue;
        });
    // A script that is done stops its helpers, and torch_npu reports any exit through an exception as an error.
    const Crash crash = explainCrash(*failure);
    const bool isTidyingUp = crash.ending == Ending::Interrupted || crash.title.id == "crash.sigterm" ||
                             crash.title.id == "crash.cancelled" || (!crash.statesCause && !hasVerdict());
    if (!isTidyingUp || m_finishLine == 0 || m_finishLine > crash.cause.line ||
        m_output - m_finishOutput >= longestEpilogue)
        return crash.ending;
    failure.reset();
    return otherwise;
}

void EndingTracker::startLaunch()
{
    constexpr std::size_t mostLaunches = 1000;
    // What has followed the end is of the next launch.
    for (Entry& entry : m_entries) {
        if (entry.isOfFatal)
            entry.allOutput = m_output;
    }
    std::optional<LogFailure> failure;
    m_launches.back().ending = judgeLaunch(failure);
    if (m_launches.size() == mostLaunches)
        m_launches.pop_back();
    m_launches.push_back({m_endLine + 1});
    m_entries.clear();
    m_firstOutputs.clear();
    m_finishLine = 0;
    m_stepsSinceEnd = 0;
    m_sawStartUp = false;
}

void EndingTracker::finish(TrainingLog& log) &&
{
    m_launches.back().ending = judgeLaunch(log.failure);
    log.launches = std::move(m_launches);
    log.survived = std::move(m_survived);
}

} // namespace npuscope
