#pragma once

#include "cli/console.h"
#include "questions/subject.h"
#include "remote/ssh_connection.h"
#include "workspace/workspace.h"

#include <set>

namespace npuscope {

struct InputOptions {
    std::string path;
    std::optional<int> rank;
    std::optional<int> device;
    /// Logs, monitors and side files to attach.
    std::vector<std::string> with;
    RunOptions options;
};

/// How to fetch the ranks on a server that are not read yet. A digest has only what spans ranks.
enum class RemoteRanks : std::uint8_t { Whole, AsDigests };

/// A command's workspace. It shows progress while it reads, and writes each problem to the console once. All of
/// it throws `UsageError` and `InputError`.
class Inputs {
public:
    /// `outputFile` is what the command will write: opening throws `OutputError` if that is a file of the run.
    Inputs(const Console& console, std::string outputFile, std::size_t cacheBytes = 0)
        : m_console(console), m_outputFile(std::move(outputFile)),
          m_workspace(std::make_shared<Workspace>(cacheBytes))
    {
    }
    Inputs(const Inputs&) = delete;
    Inputs& operator=(const Inputs&) = delete;
    ~Inputs();

    const std::shared_ptr<Workspace>& workspace() const { return m_workspace; }

    /// The one run at `input.path`, with its first rank read. Of a job whose ranks show without reading it,
    /// only the chosen rank is opened.
    RunPtr open(const InputOptions& input);
    /// All runs at `path`, which may be on a server. Archives in `unpacked` are not unpacked again.
    std::vector<RunSource> findAll(const std::string& path, const RunOptions& options,
                                   const Mounts& unpacked = {});
    /// `find` and this `open` are the two halves of the `open` above.
    RunSource find(const InputOptions& input);
    RunPtr open(RunSource source, const InputOptions& input);
    /// Opens the run as `open` does, and reads all its ranks.
    RunPtr openAllRanks(const InputOptions& input);
    RunPtr readAllRanks(const Run& run, RemoteRanks remote = RemoteRanks::Whole);
    /// The first device that `input` chooses, reading no further than it must. Where `input` names no rank,
    /// `preferredRank` is taken if the run has it.
    Subject subjectOf(const Run& run, const InputOptions& input, std::optional<int> preferredRank = {});
    Subject openSubject(const InputOptions& input) { return subjectOf(*open(input), input); }
    Diagnosis diagnose(const Run& run, std::span<const RankPtr> ranks);

private:
    void showingProgress(const std::string& name, const std::function<void(Progress&)>& read) const;
    void reportProblems(RunId id);
    RemoteAccess remoteAccess() const;
    /// Throws `UsageError` the second time.
    std::istream& takeStandardInput();

    const Console& m_console;
    std::string m_outputFile;
    std::shared_ptr<Workspace> m_workspace;
    std::set<std::string> m_reported;
    bool m_tookStandardInput = false;
};

/// Returns the read ranks that `input` chooses, or all if it names none. Throws `UsageError` if there is no
/// such device.
std::vector<RankPtr> chooseRanks(const Run& run, const InputOptions& input);
/// The range of the step with that number, if one is given. Throws `UsageError` unless its ops were recorded.
std::optional<TimeRange> rangeOfStep(const Subject& subject, std::optional<std::int64_t> number,
                                     const std::string& path);

/// The index of the step with that number. Throws `UsageError` unless its ops were recorded.
std::size_t coveredStep(const DeviceFacts& device, std::int64_t number, const std::string& path);

} // namespace npuscope
