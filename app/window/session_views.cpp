#include "discovery/added_ranks.h"
#include "remote/remote_runs.h"
#include "window/session.h"
#include "window/ssh_prompt.h"

namespace npuscope {
namespace {

std::vector<SavedRank> ranksShownIn(const SavedView& view)
{
    if (!view.comparison)
        return {view.shown};
    return {view.shown, view.comparison->base.place, view.comparison->other.place};
}

RunSource findKeptRun(const KeptRun& kept, const RemoteAccess& access, Progress& progress)
{
    const std::vector<RunSource> found = findRunsAnywhere(kept.path, progress, access, kept.options);
    const auto own = std::ranges::find(found, Path(kept.path), &RunSource::path);
    if (own == found.end() && found.size() != 1)
        throw InputError("error.no-longer-one-run", kept.path);
    RunSource source = own == found.end() ? found.front() : *own;
    for (const std::string& folder : kept.addedRanks)
        source = withRanksAt(std::move(source), folder, progress);
    source.name = kept.name;
    return source;
}

} // namespace

KeptRun Session::keptFormOf(RunId id) const
{
    const RunPtr run = findRun(id);
    const bool isOfDemo = m_demo && liesIn(run->path, m_demo->path());
    const bool hasPlace = Path(run->path).is_absolute() || parseRemotePath(run->path);
    const Additions added = m_additions.contains(id) ? m_additions.at(id) : Additions();
    return {.path = hasPlace && !isOfDemo ? run->path : std::string(),
            .name = run->name,
            .options = run->options,
            .attached = added.attachedFiles,
            .extent = run->captures.front()->extent,
            .timeline = m_timelines.of(id).value_or(KeptTimeline()),
            .wasPreview = run->isPreview(),
            .addedRanks = added.foldersOfRanks};
}

void Session::reopen(const KeptSession& kept)
{
    std::vector<RunOfView> runs;
    for (const KeptRun& run : kept.runs) {
        runs.push_back({run});
        if (!run.path.empty())
            runs.back().find = std::bind_front(findKeptRun, run, SshPrompt::access());
    }
    queueView(runs, kept.view);
}

void Session::addRanks(RunId id, const Path& path)
{
    KeptRun kept = keptFormOf(id);
    RunSource source = m_workspace->sourceOf(id);
    // A rank of another job that was added by mistake must not keep out the right one.
    for (const Problem& problem : findRun(id)->problems()) {
        const auto holdsIt = [&](const std::string& folder) { return liesIn(problem.file, folder); };
        if (problem.kind == ProblemKind::OtherJob && std::erase_if(kept.addedRanks, holdsIt) > 0)
            std::erase_if(source.captures,
                          [&](const CaptureSource& capture) { return capture.path == problem.file; });
    }
    kept.addedRanks.push_back(path.string());
    const auto find = [source, name = kept.name, path](Progress& progress) {
        RunSource whole = withRanksAt(source, path, progress);
        whole.name = name;
        return whole;
    };
    queueView({{kept, find}}, {"overview"});
}

void Session::queueView(const std::vector<RunOfView>& runs, const SavedView& view)
{
    // The tasks of a queue run one after the other, so the last one finds all the ids.
    const auto ids = std::make_shared<std::vector<RunId>>(runs.size());
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const KeptRun& kept = runs[index].kept;
        if (!runs[index].find)
            continue;
        RunOptions options = kept.options;
        options.reading.isPreview = false;
        m_opening.add(Message("task.opening", kept.name), [=, this, workspace = m_workspace,
                                                           sizes = m_largeFiles,
                                                           find = runs[index].find](Progress& progress) {
            RunSource source = find(progress);
            source.leavesArgumentsFrom = sizes.keepsArguments;
            const RunPtr run = workspace->open(std::move(source), options, progress);
            const Lease lease = leaseOf(workspace, run->id);
            for (const SavedRank& place : ranksShownIn(view)) {
                if (place.run == index && place.device)
                    workspace->findRank(run->id, place.rank, place.device, progress);
            }
            return [=, this, read = workspace->run(run->id)] {
                ids->at(index) = read->id;
                m_additions[read->id].foldersOfRanks = kept.addedRanks;
                takeOpened(read, lease);
                for (const std::string& file : kept.attached)
                    open(file, read->id);
                if (!isSameRecording(kept, *read) || !kept.timeline.visible)
                    return;
                KeptTimeline timeline =
                    onClockOf(m_timelines.of(read->id).value_or(kept.timeline), kept.timeline.extent);
                timeline.visible = kept.timeline.visible;
                m_timelines.set(read->id, timeline);
            };
        });
    }
    m_opening.add(Message("task.restoring"), [=, this](Progress&) {
        return [=, this] {
            // The view says what to show, in place of the page that follows any other opening.
            std::ranges::for_each(*ids, [this](RunId id) { m_batch.erase(id); });
            emit viewOpened(*ids, view);
        };
    });
}

} // namespace npuscope
