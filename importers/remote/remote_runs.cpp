#include "remote/remote_runs.h"

#include "base/strings.h"
#include "discovery/find_runs.h"
#include "remote/copied_files.h"
#include "remote/exchange.h"
#include "remote/received_runs.h"

namespace npuscope {
namespace {

/// Whether the server has an npuscope that this one can exchange runs with.
bool canSend(SshConnection& connection, const RemoteAccess& access, Progress& progress)
{
    const std::string answer = connection.ask(
        "if command -v npuscope >/dev/null; then npuscope send --check 2>/dev/null || echo other; fi",
        progress);
    const bool isAlike = trimmed(answer) == exchangeVersion;
    if (!isAlike && !answer.empty())
        access.remark(Message("remote.other-version", connection.place().host, NPUSCOPE_VERSION));
    return isAlike;
}

} // namespace

std::vector<RunSource> findRunsAnywhere(const Path& path, Progress& progress, const RemoteAccess& access,
                                        const RunOptions& options, const Mounts& unpacked)
{
    const std::optional<RemotePath> place = remotePathIn(path.string());
    if (!place || unpacked.onDisk(path) != path)
        return findRuns(path, progress, options, unpacked);
    const auto connection = std::make_shared<SshConnection>(*place, access, progress);
    if (canSend(*connection, access, progress)) {
        if (std::vector<RunSource> runs = receiveRuns(connection, options, progress); !runs.empty())
            return runs;
    }
    const CopiedFiles copied = copyFiles(*connection, progress);
    Mounts mounts;
    mounts.add(copied.mount);
    return findRuns(copied.named, progress, options, mounts);
}

void chooseAttachment(RunSource& source, const std::string& path, Progress& progress,
                      const RemoteAccess& access)
{
    const std::optional<RemotePath> place = remotePathIn(path);
    if (!place) {
        source.chosen.emplace_back(path);
        return;
    }
    SshConnection connection(*place, access, progress);
    const CopiedFiles copied = copyFiles(connection, progress);
    source.mounts.add(copied.mount);
    source.chosen.push_back(copied.named);
}

} // namespace npuscope
