#include "state/job.h"

#include <QCoreApplication>

namespace npuscope {

int& pendingJobs()
{
    static int count = 0;
    return count;
}

void finishPendingJobs()
{
    // Layouts settle one level of widgets in each turn of the loop, and may start jobs of their own.
    for (int quietTurns = 0; quietTurns < 12;) {
        QCoreApplication::processEvents(pendingJobs() > 0 ? QEventLoop::WaitForMoreEvents
                                                          : QEventLoop::AllEvents);
        quietTurns = pendingJobs() > 0 ? 0 : quietTurns + 1;
    }
}

JobFailures& JobFailures::instance()
{
    static JobFailures failures;
    return failures;
}

} // namespace npuscope
