#pragma once

#include "io/run_source.h"
#include "io/text_source.h"
#include "questions/sample_question.h"
#include "state/kept_timelines.h"
#include "state/run_access.h"
#include "window/task_queue.h"
#include "workspace/workspace.h"

#include <QObject>
#include <chrono>
#include <set>

namespace npuscope {

/// The workspace as the window uses it: each change runs in the background and ends in a signal. It outlives a
/// window that is replaced for another language, and it holds no words.
class Session : public QObject {
    Q_OBJECT

public:
    /// Writes a file, and returns what to tell the user.
    using Writer = std::function<Message(Workspace&, Progress&)>;

    static constexpr std::chrono::milliseconds followingPause{1000};
    static constexpr std::size_t cacheBytes = std::size_t{256} << 20;

    explicit Session(std::shared_ptr<Workspace> workspace = std::make_shared<Workspace>(cacheBytes));

    /// The sizes of file from which the window takes a shorter way to its first screen.
    struct LargeFiles {
        /// The arguments of events stay in the file. Those of a smaller one are packed, so it may change or go.
        std::uint64_t keepsArguments = std::uint64_t{32} << 20;
        /// An op table is shown ahead of such a trace. A smaller one is read in a blink.
        std::uint64_t isPreviewed = std::uint64_t{128} << 20;
        /// A sample is shown ahead of such a trace, if it has no op table.
        std::uint64_t isSampled = std::uint64_t{1500} << 20;
    };

    void setLargeFiles(const LargeFiles& sizes) { m_largeFiles = sizes; }

    RunAccess access() const;
    /// The runs are in the order in which they were opened, unless the user moved them.
    const std::vector<RunPtr>& runs() const { return m_runs; }
    /// Returns the run as it is now, or null if it is not open.
    RunPtr findRun(RunId id) const;
    /// What is known so far of the large trace that is being opened, if there is one.
    const std::optional<SampleAnswer>& sample() const { return m_sample; }
    KeptTimelines& timelines() { return m_timelines; }
    /// Returns what is needed to open the run again as it is now. It must be open.
    KeptRun keptFormOf(RunId id) const;

    /// Logs, monitors and side files are attached to `droppedOn`, if there is one.
    void open(const Path& path, RunId droppedOn = RunId::None);
    void open(const RunSource& source);
    /// A log, or any other text that can be opened, under that name.
    void openText(const std::string& name, std::string text);
    void openDemo();
    /// Opens those of the runs that are still there, and ends in `viewOpened`.
    void reopen(const KeptSession& kept);
    /// Fetches whole the ranks of which a server has sent only digests.
    void fetchAllRanks(const Run& run);
    /// Takes the workspace's present state of each run.
    void refresh();
    /// Opens the run again, together with the ranks at `path` that it lacks.
    void addRanks(RunId id, const Path& path);
    /// Takes on a run that is open in the workspace already.
    void adopt(const RunPtr& run);
    void close(RunId id);
    void setOptions(RunId id, const RunOptions& options);
    void rename(RunId id, const std::string& name);
    /// Swaps it with the run that many places further on, if there is one.
    void move(RunId id, std::ptrdiff_t places);
    /// Runs that are closed meanwhile stay readable until it is done.
    void write(const Path& file, const Writer& writer);

    bool isOpening() const { return m_opening.busy(); }
    bool isWriting() const { return m_writing.busy(); }
    /// Of the queues that are busy, the one whose progress is shown; null if none is.
    TaskQueue* foremostQueue();

signals:
    /// A run was opened, closed or changed.
    void runsChanged();
    /// `batch` has the runs that were opened since nothing was left to open. The last is the new one.
    void opened(const std::vector<npuscope::RunPtr>& batch);
    void openingFinished(const std::vector<npuscope::RunPtr>& batch);
    /// The runs of a saved view are open, with the ranks that it shows. One that could not be opened is `None`.
    void viewOpened(const std::vector<npuscope::RunId>& runs, const npuscope::SavedView& view);
    /// The path holds several runs, for the user to choose from.
    void severalFound(const std::vector<npuscope::RunSource>& runs);
    void sampleChanged();
    void optionsApplied();
    void written(const npuscope::Message& said);
    void writingFailed();
    void writingFinished();
    void progressed();

private:
    /// The run is closed in the workspace when the last copy goes.
    using Lease = std::shared_ptr<const void>;

    /// What the user has added to a run since it was first opened.
    struct Additions {
        std::vector<std::string> attachedFiles;
        std::vector<std::string> foldersOfRanks;
    };

    static Lease leaseOf(const std::shared_ptr<Workspace>& workspace, RunId id);
    /// `find` gives the runs to choose from.
    void queueOpening(const std::string& name, std::function<std::vector<RunSource>(Progress&)> find,
                      RunId droppedOn);
    /// Reads the run, ahead of all else that waits to be opened.
    void queueReading(RunSource source);
    void setSample(std::optional<SampleAnswer> sample);
    /// A run of a saved view, and how to find it. It is passed over if it has no `find`.
    struct RunOfView {
        KeptRun kept;
        std::function<RunSource(Progress&)> find;
    };
    void queueView(const std::vector<RunOfView>& runs, const SavedView& view);
    void takeOpened(const RunPtr& run, Lease lease);
    void readOtherRanks(const Run& run);
    /// Reads the logs again that have changed, and looks again later.
    void followLogs();
    std::vector<RunPtr> batch() const;

    std::shared_ptr<Workspace> m_workspace;
    std::vector<RunPtr> m_runs;
    std::map<RunId, Lease> m_leases;
    std::set<RunId> m_batch;
    KeptTimelines m_timelines;
    std::map<RunId, Additions> m_additions;
    LargeFiles m_largeFiles;
    std::optional<SampleAnswer> m_sample;
    std::shared_ptr<const TemporaryFolder> m_demo;
    /// Four queues, so that no option and no export waits for the ranks of a large job.
    TaskQueue m_opening;
    TaskQueue m_writing;
    TaskQueue m_editing;
    TaskQueue m_readingRanks;
    QTimer m_following;
    /// The job returns how long the reading took.
    Job<std::chrono::milliseconds> m_followJob{[this](std::chrono::milliseconds took) {
                                                   // A large log is read for a small share of the time only.
                                                   m_following.start(std::max(followingPause, 5 * took));
                                                   refresh();
                                               },
                                               [this] { m_following.start(followingPause); }};
};

} // namespace npuscope
