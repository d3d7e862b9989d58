#pragma once

#include "io/mount.h"
#include "remote/ssh_connection.h"

namespace npuscope {

struct CopiedFiles {
    /// It shows the copies under their paths on the server.
    std::shared_ptr<Mount> mount;
    /// The shown path of what the user named.
    Path named;
};

/// Copies the files that opening the connection's path would read, with the side files near them. The server
/// needs only GNU's find and tar, and writes nothing. It ends the connection. Throws `InputError` and
/// `Cancelled`.
CopiedFiles copyFiles(SshConnection& connection, Progress& progress);

} // namespace npuscope
