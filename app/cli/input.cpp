#include "cli/input.h"

#include "base/unicode.h"
#include "discovery/find_runs.h"
#include "discovery/piped_text.h"
#include "export/output_file.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "remote/remote_runs.h"
#include "workspace/input_guard.h"

#include <chrono>
#include <future>
#include <utility>

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr const char* nameOfStandardInput = "stdin";

Message textOrNone(const std::string& text)
{
    return text.empty() ? Message("usage.none") : asText(text);
}

void checkDialect(const Run& run)
{
    const auto log = run.log;
    if (log && run.options.launch > std::ssize(run.logFigures->launches))
        throw UsageError(
            Message("usage.no-launch", log->path, run.options.launch.value(), run.logFigures->launches.size()));
    if (!log || run.options.dialect.empty())
        return;
    const std::vector<std::string>& dialects = run.logFigures->dialects;
    if (std::ranges::find(dialects, run.options.dialect) != dialects.end())
        return;
    if (run.options.dialect.starts_with(numberPrefix)) {
        std::vector<std::string> titles;
        std::ranges::transform(listSeries(log->samples->printed), std::back_inserter(titles),
                               &TitledSeries::title);
        throw UsageError(Message("usage.no-number", log->path, run.options.dialect.substr(numberPrefix.size()),
                                 textOrNone(elided(fmt::format("{}", fmt::join(titles, ", ")), 600))));
    }
    throw UsageError(Message("usage.no-dialect", log->path, run.options.dialect,
                             textOrNone(fmt::format("{}", fmt::join(dialects, ", ")))));
}

} // namespace

Inputs::~Inputs()
{
    if (m_console.endsProcess)
        m_workspace->leaveCapturesToSystem();
}

void Inputs::showingProgress(const std::string& name, const std::function<void(Progress&)>& read) const
{
    Progress progress;
    if (!m_console.showProgress) {
        read(progress);
        return;
    }
    std::future<void> reading = std::async(std::launch::async, [&] { read(progress); });
    std::size_t shown = 0;
    while (reading.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        // Until then ssh may be asking something on this line.
        if (progress.fraction() == 0)
            continue;
        const std::string line = m_console.translate("cli.reading", elided(printable(name), 40),
                                                     formatShare(progress.fraction(), 0));
        shown = std::max(shown, displayWidth(line));
        m_console.err << '\r' << line << std::string(shown - displayWidth(line), ' ') << std::flush;
    }
    if (shown > 0)
        m_console.err << '\r' << std::string(shown, ' ') << '\r';
    reading.get();
}

void Inputs::reportProblems(RunId id)
{
    for (const Problem& problem : m_workspace->run(id)->problems()) {
        if (m_reported.insert(printable(m_console.translate(describe(problem)))).second)
            m_console.warn(describe(problem));
    }
}

std::istream& Inputs::takeStandardInput()
{
    if (std::exchange(m_tookStandardInput, true))
        throw UsageError(Message("usage.input-twice"));
    return *m_console.in;
}

RemoteAccess Inputs::remoteAccess() const
{
    return {[&console = m_console](const Message& said) { console.warn(said); }};
}

std::vector<RunSource> Inputs::findAll(const std::string& path, const RunOptions& options,
                                       const Mounts& unpacked)
{
    std::vector<RunSource> runs;
    showingProgress(path, [&](Progress& progress) {
        if (path == "-")
            runs = findRunsInStream(nameOfStandardInput, takeStandardInput(), progress, options);
        else
            runs = findRunsAnywhere(path, progress, remoteAccess(), options, unpacked);
    });
    return runs;
}

RunSource Inputs::find(const InputOptions& input)
{
    std::vector<RunSource> runs = findAll(input.path, input.options);
    if (runs.size() == 1)
        return std::move(runs.front());
    std::vector<Message> lines;
    lines.reserve(runs.size());
    for (const RunSource& run : runs)
        lines.push_back(asText("  " + run.path.string()));
    throw UsageError(
        Message(input.path == "-" ? "usage.several-runs-piped" : "usage.several-runs", input.path, runs.size()),
        lines);
}

RunPtr Inputs::open(const InputOptions& input)
{
    return open(find(input), input);
}

RunPtr Inputs::open(RunSource source, const InputOptions& input)
{
    if (isFileOf(source, m_outputFile))
        refuseAsInput(m_outputFile);
    if (input.rank &&
        std::ranges::find(source.captures, input.rank, &CaptureSource::rank) != source.captures.end())
        std::erase_if(source.captures,
                      [&](const CaptureSource& capture) { return capture.rank != input.rank; });
    for (const std::string& file : input.with) {
        if (file == "-")
            source.mounts.add(mountText(nameOfStandardInput, takeStandardInput()));
        showingProgress(file, [&](Progress& progress) {
            chooseAttachment(source, file == "-" ? nameOfStandardInput : file, progress, remoteAccess());
        });
    }
    source.leavesArgumentsFrom = 0;

    RunPtr run;
    showingProgress(source.name,
                    [&](Progress& progress) { run = m_workspace->open(source, input.options, progress); });
    if (m_workspace->isInputOf(run->id, m_outputFile))
        refuseAsInput(m_outputFile);
    checkDialect(*run);
    reportProblems(run->id);
    return run;
}

RunPtr Inputs::readAllRanks(const Run& run, RemoteRanks remote)
{
    showingProgress(run.name, [&](Progress& progress) {
        if (remote == RemoteRanks::AsDigests)
            m_workspace->summariseAllRanks(run.id, progress);
        else
            m_workspace->readAllRanks(run.id, progress);
    });
    reportProblems(run.id);
    return m_workspace->run(run.id);
}

RunPtr Inputs::openAllRanks(const InputOptions& input)
{
    return readAllRanks(*open(input));
}

Subject Inputs::subjectOf(const Run& run, const InputOptions& input, std::optional<int> preferredRank)
{
    FiguresPtr figures;
    CapturePtr capture;
    showingProgress(run.name, [&](Progress& progress) {
        RankPtr rank;
        if (!input.rank && preferredRank && run.hasRank(*preferredRank))
            rank = m_workspace->findRank(run.id, preferredRank, input.device, progress);
        if (!rank)
            rank = m_workspace->findRank(run.id, input.rank, input.device, progress);
        if (rank)
            figures = m_workspace->figures(run, *rank, progress);
        capture =
            figures ? figures->device.capture : m_workspace->capture(run, *run.captures.front(), progress);
    });
    reportProblems(run.id);
    // All ranks have then been read, so this can say which there are.
    if (!figures)
        chooseRanks(*m_workspace->run(run.id), input);
    if (const StepKind wanted = stepKindFromKey(input.options.reading.stepKind);
        wanted != StepKind::Plain && (!figures || figures->steps.kind != wanted))
        throw UsageError(Message("usage.no-kind", input.path, nameOfKind(wanted)));
    return {m_workspace->run(run.id), capture, figures};
}

Diagnosis Inputs::diagnose(const Run& run, std::span<const RankPtr> ranks)
{
    Progress progress;
    return m_workspace->diagnose(run, ranks, progress);
}

std::vector<RankPtr> chooseRanks(const Run& run, const InputOptions& input)
{
    std::vector<RankPtr> ranks = run.ranks;
    const auto narrow = [&](std::optional<int> wanted, std::string_view errorId, auto numberOf) {
        if (!wanted)
            return;
        std::set<int> present;
        for (const RankPtr& rank : ranks)
            present.insert(numberOf(rank->device));
        if (!present.contains(*wanted))
            throw UsageError(
                Message(errorId, input.path, *wanted, textOrNone(fmt::format("{}", fmt::join(present, ", ")))));
        std::erase_if(ranks, [&](const RankPtr& rank) { return numberOf(rank->device) != *wanted; });
    };
    // A capture that records no rank is a job of one.
    narrow(input.rank, "usage.no-rank", [](const DeviceFacts& device) { return device.rank.value_or(0); });
    narrow(input.device, "usage.no-device", [](const DeviceFacts& device) { return device.id; });
    return ranks;
}

std::optional<TimeRange> rangeOfStep(const Subject& subject, std::optional<std::int64_t> number,
                                     const std::string& path)
{
    if (!number || !subject.figures)
        return std::nullopt;
    return subject.steps()[coveredStep(*subject.figures->device.device, *number, path)].range();
}

std::size_t coveredStep(const DeviceFacts& device, std::int64_t number, const std::string& path)
{
    if (device.steps.empty())
        throw UsageError(Message("usage.no-steps", path));
    const std::optional<std::size_t> index = findStep(device.steps, number);
    if (!index)
        throw UsageError(
            Message("usage.no-step", path, number, device.steps.front().number, device.steps.back().number));
    if (!device.steps[*index].covered)
        throw UsageError(Message("usage.step-not-covered", path, number));
    return *index;
}

} // namespace npuscope
