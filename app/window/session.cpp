#include "window/session.h"

#include "demo/demo.h"
#include "discovery/find_runs.h"
#include "job/run.h"
#include "logs/attach.h"
#include "platform/system.h"
#include "remote/remote_runs.h"
#include "sql/run_queries.h"
#include "style/text.h"
#include "window/ssh_prompt.h"
#include "workspace/run_sample.h"

#include <QThread>
#include <QThreadPool>

#include <iostream>
#include <sstream>

namespace npuscope {

// The tasks here only hand `this` back to the UI thread: a conclusion is dropped once its queue is gone.

Session::Session(std::shared_ptr<Workspace> workspace) : m_workspace(std::move(workspace))
{
    // The four queues must leave threads for the work of the pages.
    QThreadPool::globalInstance()->setMaxThreadCount(QThread::idealThreadCount() + 4);
    for (const TaskQueue* queue : {&m_opening, &m_writing, &m_editing, &m_readingRanks}) {
        connect(queue, &TaskQueue::progressed, this, &Session::progressed);
        connect(queue, &TaskQueue::finished, this, &Session::progressed);
        // Work that was cancelled or failed may still have read some ranks.
        connect(queue, &TaskQueue::finished, this, &Session::refresh);
    }
    connect(&m_opening, &TaskQueue::finished, this, [this] {
        const std::vector<RunPtr> runs = batch();
        m_batch.clear();
        emit openingFinished(runs);
        setSample({});
    });
    connect(&m_opening, &TaskQueue::failed, this, [this] { setSample({}); });
    m_following.setSingleShot(true);
    connect(&m_following, &QTimer::timeout, this, &Session::followLogs);
    m_following.start(followingPause);
    connect(&m_writing, &TaskQueue::failed, this, &Session::writingFailed);
    connect(&m_writing, &TaskQueue::finished, this, &Session::writingFinished);
}

RunAccess Session::access() const
{
    return {.viewIfReady = std::bind_front(&Workspace::viewIfReady, m_workspace),
            .view =
                [workspace = m_workspace](const Run& run, std::size_t index, Progress& progress) {
                    // The lanes would come on top of what the analyses have freed.
                    returnFreeMemory();
                    return workspace->view(run, index, progress);
                },
            .diagnose = std::bind_front(&Workspace::diagnose, m_workspace),
            .linesAround = std::bind_front(&Workspace::linesAround, m_workspace),
            .queriesOn =
                [workspace = m_workspace](const RunPtr& run) {
                    return std::bind_front(&RunQueries::run, std::make_shared<RunQueries>(workspace, run));
                }};
}

TaskQueue* Session::foremostQueue()
{
    for (TaskQueue* queue : {&m_opening, &m_writing, &m_editing, &m_readingRanks}) {
        if (queue->busy())
            return queue;
    }
    return nullptr;
}

Session::Lease Session::leaseOf(const std::shared_ptr<Workspace>& workspace, RunId id)
{
    return {nullptr, [workspace, id](const void*) { workspace->close(id); }};
}

void Session::open(const Path& path, RunId droppedOn)
{
    queueOpening(
        nameOf(path.has_filename() ? path : path.parent_path()),
        [path, access = SshPrompt::access()](Progress& progress) {
            return path == "-" ? findRunsInStream("stdin", std::cin, progress)
                               : findRunsAnywhere(path, progress, access);
        },
        droppedOn);
}

void Session::open(const RunSource& source)
{
    queueOpening(source.name, [source](Progress&) { return std::vector{source}; }, RunId::None);
}

void Session::openText(const std::string& name, std::string text)
{
    queueOpening(
        name,
        [name, text = std::move(text)](Progress& progress) {
            std::istringstream stream(text);
            return findRunsInStream(name, stream, progress);
        },
        RunId::None);
}

void Session::followLogs()
{
    if (std::ranges::all_of(m_runs, [](const RunPtr& run) { return run->attachments.logs.empty(); })) {
        m_following.start(followingPause);
        return;
    }
    m_followJob.start([workspace = m_workspace, runs = m_runs, leases = m_leases](Progress& progress) {
        const auto start = std::chrono::steady_clock::now();
        for (const RunPtr& run : runs) {
            if (!workspace->changedLogs(*run).empty())
                workspace->followLogs(run->id, progress);
        }
        return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    });
}

void Session::queueOpening(const std::string& name, std::function<std::vector<RunSource>(Progress&)> find,
                           RunId droppedOn)
{
    m_opening.add(Message("task.opening", name),
                  [this, workspace = m_workspace, find = std::move(find),
                   leastBytes = m_runs.empty() ? m_largeFiles.isSampled : wholeFile,
                   droppedOn](Progress& progress) -> TaskQueue::Conclusion {
                      const std::vector<RunSource> found = find(progress);
                      if (!found.empty() && found.front().view) {
                          std::vector<RunOfView> runs;
                          runs.reserve(found.size());
                          for (const RunSource& source : found)
                              runs.push_back({{.name = source.name}, [source](Progress&) { return source; }});
                          return [this, runs, view = found.front().view] { queueView(runs, *view); };
                      }
                      if (found.size() != 1)
                          return [this, found] { emit severalFound(found); };

                      // A log that is dropped on a log is another run, to compare with.
                      const RunSource& source = found.front();
                      if (const RunPtr target = workspace->run(droppedOn);
                          target && holdsOnlyAttachments(source) &&
                          (!target->ranks.empty() || !source.hasLog)) {
                          workspace->attach(droppedOn, source, progress);
                          return [this, droppedOn, path = source.path] {
                              m_additions[droppedOn].attachedFiles.push_back(path.string());
                              refresh();
                          };
                      }

                      return [this, source, sample = sampleRun(source, leastBytes, progress)] {
                          setSample(sample);
                          queueReading(source);
                      };
                  });
}

void Session::queueReading(RunSource source)
{
    source.leavesArgumentsFrom = m_largeFiles.keepsArguments;
    m_opening.addFirst(
        Message("task.opening", source.name),
        [this, workspace = m_workspace, source, leastBytes = m_largeFiles.isPreviewed](Progress& progress) {
            const RunPtr run = workspace->openWithPreview(source, leastBytes, progress);
            const Lease lease = leaseOf(workspace, run->id);
            returnFreeMemory();
            // The Overview of a profile needs no lanes, so those follow it.
            if (run->ranks.empty())
                workspace->view(*run, 0, progress);
            return [this, run, lease] { takeOpened(run, lease); };
        });
}

void Session::setSample(std::optional<SampleAnswer> sample)
{
    if (std::exchange(m_sample, std::move(sample)) || m_sample)
        emit sampleChanged();
}

void Session::openDemo()
{
    m_opening.add(Message("task.demo"), [this, written = m_demo, translate = windowTranslator()](Progress&) {
        const auto folder = written ? written : std::make_shared<const TemporaryFolder>("demo");
        if (!written)
            writeDemo(folder->path(), translate);
        return [this, folder] {
            m_demo = folder;
            for (const char* name : {"gpu", "slow", "slow-mixed", "fixed"})
                open(folder->path() / name);
        };
    });
}

void Session::takeOpened(const RunPtr& run, Lease lease)
{
    // Opening a run again reloads it.
    if (const auto same = std::ranges::find(m_runs, run->path, &Run::path);
        same != m_runs.end() && !m_batch.contains((*same)->id))
        close((*same)->id);
    m_leases[run->id] = std::move(lease);
    if (run->timeline)
        m_timelines.set(run->id, *run->timeline);
    m_runs.push_back(run);
    m_batch.insert(run->id);
    emit runsChanged();
    emit opened(batch());
    readOtherRanks(*run);
}

void Session::readOtherRanks(const Run& run)
{
    if (run.unreadRanks.empty() && !run.isPreview())
        return;
    const bool isPreview = run.isPreview();
    m_readingRanks.add(Message(isPreview ? "task.reading-trace" : "task.reading-ranks", run.name),
                       [this, workspace = m_workspace, id = run.id, isPreview](Progress& progress) {
                           const RunPtr read = isPreview ? workspace->endPreview(id, progress)
                                                         : workspace->summariseAllRanks(id, progress);
                           return [this, read] {
                               refresh();
                               readOtherRanks(*read);
                           };
                       });
}

void Session::fetchAllRanks(const Run& run)
{
    m_readingRanks.add(Message("task.reading-ranks", run.name),
                       [this, workspace = m_workspace, id = run.id](Progress& progress) {
                           workspace->readAllRanks(id, progress);
                           return [this] { refresh(); };
                       });
}

void Session::adopt(const RunPtr& run)
{
    m_leases[run->id] = leaseOf(m_workspace, run->id);
    m_runs.push_back(run);
    emit runsChanged();
}

void Session::close(RunId id)
{
    std::erase_if(m_runs, [id](const RunPtr& run) { return run->id == id; });
    emit runsChanged();
    m_leases.erase(id);
}

void Session::setOptions(RunId id, const RunOptions& options)
{
    const RunPtr edited = m_workspace->run(id);
    if (!edited)
        return;
    m_editing.add(Message("task.reading", edited->name),
                  [this, workspace = m_workspace, id, options](Progress& progress) {
                      const RunPtr run = workspace->setOptions(id, options, progress);
                      return [this, run] {
                          refresh();
                          emit optionsApplied();
                          readOtherRanks(*run);
                      };
                  });
}

void Session::rename(RunId id, const std::string& name)
{
    m_editing.add(Message("task.reading", name), [this, workspace = m_workspace, id, name](Progress&) {
        workspace->rename(id, name);
        return [this] { refresh(); };
    });
}

RunPtr Session::findRun(RunId id) const
{
    const auto run = std::ranges::find(m_runs, id, &Run::id);
    return run == m_runs.end() ? nullptr : *run;
}

void Session::move(RunId id, std::ptrdiff_t places)
{
    const std::ptrdiff_t from = std::ranges::find(m_runs, id, &Run::id) - m_runs.begin();
    if (from == std::ssize(m_runs) || from + places < 0 || from + places >= std::ssize(m_runs))
        return;
    std::swap(m_runs[from], m_runs[from + places]);
    emit runsChanged();
}

void Session::write(const Path& file, const Writer& writer)
{
    m_writing.add(Message("task.writing", nameOf(file)),
                  [this, workspace = m_workspace, writer, leases = m_leases](Progress& progress) {
                      return [this, said = writer(*workspace, progress)] { emit written(said); };
                  });
}

void Session::refresh()
{
    bool changed = false;
    for (RunPtr& run : m_runs) {
        const RunPtr now = m_workspace->run(run->id);
        changed = std::exchange(run, now) != now || changed;
    }
    if (changed)
        emit runsChanged();
}

std::vector<RunPtr> Session::batch() const
{
    std::vector<RunPtr> runs;
    std::ranges::copy_if(m_runs, std::back_inserter(runs),
                         [this](const RunPtr& run) { return m_batch.contains(run->id); });
    return runs;
}

} // namespace npuscope
