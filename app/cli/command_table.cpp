#include "base/registered.h"
#include "cli/command.h"

namespace npuscope {

std::span<const Command* const> allCommands()
{
    static const Command* const all[] = {
        REGISTERED(Command, summaryCommand), REGISTERED(Command, diagnoseCommand),
        REGISTERED(Command, whatIfCommand),  REGISTERED(Command, hotspotsCommand),
        REGISTERED(Command, treeCommand),    REGISTERED(Command, callsCommand),
        REGISTERED(Command, memoryCommand),  REGISTERED(Command, stepsCommand),
        REGISTERED(Command, ranksCommand),   REGISTERED(Command, compareCommand),
        REGISTERED(Command, seriesCommand),  REGISTERED(Command, queryCommand),
        REGISTERED(Command, convertCommand), REGISTERED(Command, reduceCommand),
        REGISTERED(Command, reportCommand),  REGISTERED(Command, screenshotCommand),
        REGISTERED(Command, demoCommand),    REGISTERED(Command, sendCommand),
    };
    return all;
}

} // namespace npuscope
