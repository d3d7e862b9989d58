#include "cli/command.h"
#include "remote/exchange.h"
#include "remote/sending.h"

namespace npuscope {

namespace {

struct SendFlags {
    bool checks = false;
};

Exit executeSend(const SendFlags& flags, const Console& console)
{
    if (flags.checks)
        console.out << exchangeVersion << '\n';
    else
        sendRuns(*console.in, console.out);
    return Exit::Done;
}

void addSendFlags(CLI::App& parser, SendFlags& flags)
{
    parser.add_flag("--check", flags.checks, "help.send-check");
}

} // namespace

extern const Command sendCommand = commandOf("send", "--check", addSendFlags, executeSend);

} // namespace npuscope
