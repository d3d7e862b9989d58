#pragma once

#include "io/run_source.h"
#include "remote/ssh_connection.h"

namespace npuscope {

/// Has the npuscope on the server find the runs, which it then reads as they are asked for. The sources keep
/// the connection open. There are none if the files are better copied, and the shell then takes commands again.
/// Throws `InputError`, `PatternError` and `Cancelled`.
std::vector<RunSource> receiveRuns(const std::shared_ptr<SshConnection>& connection, const RunOptions& options,
                                   Progress& progress);

} // namespace npuscope
