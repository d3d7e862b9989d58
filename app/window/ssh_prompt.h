#pragma once

#include "remote/ssh_connection.h"

#include <QCoreApplication>
#include <QDialog>

namespace npuscope {

/// ssh starts this program again to ask for a password or about a host's key. The answer goes straight back to
/// ssh, and the window never has it.
class SshPrompt {
    Q_DECLARE_TR_FUNCTIONS(SshPrompt)

public:
    /// The access of a window: prompts come as dialogs, and remarks through `JobFailures`.
    static RemoteAccess access();
    /// Shows what ssh asks. `kind` is its `SSH_ASKPASS_PROMPT`. The dialog deletes itself.
    static QDialog* show(const QString& prompt, const QString& kind,
                         const std::function<void(const QString&)>& answered);
};

} // namespace npuscope
