#pragma once

#include "io/run_source.h"
#include "remote/ssh_connection.h"

namespace npuscope {

/// Like `findRuns`, but `path` may also be `[USER@]HOST:PATH`.
std::vector<RunSource> findRunsAnywhere(const Path& path, Progress& progress, const RemoteAccess& access,
                                        const RunOptions& options = {}, const Mounts& unpacked = {});

/// Has `source` attach a file or folder. One on a server is copied first. Throws `InputError` and `Cancelled`.
void chooseAttachment(RunSource& source, const std::string& path, Progress& progress,
                      const RemoteAccess& access);

} // namespace npuscope
