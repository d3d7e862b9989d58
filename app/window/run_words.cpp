#include "window/run_words.h"

#include "base/unicode.h"
#include "io/folder.h"
#include "memory/memory_source.h"
#include "present/cluster_tables.h"
#include "present/quantities.h"
#include "style/text.h"

namespace npuscope {

std::optional<Nanos> RunWords::typicalStepOf(const Run& run)
{
    if (!run.ranks.empty())
        return run.ranks.front()->steps.typical;
    const std::optional<Nanos> logged = run.logFigures->times.typical;
    return logged ? logged : analyseSteps(run.captures.front()->hostSteps).typical;
}

QString RunWords::headlineOf(const Run& run)
{
    if (const std::optional<Nanos> typical = typicalStepOf(run))
        return tr("%1 / step").arg(durationText(*typical));
    if (run.ranks.empty() && !run.attachments.snapshots.empty()) {
        const CounterPeak peak = sourcesOfSnapshots(run.attachments).front().peak();
        return tr("%1 at the peak").arg(qt(formatBytes(std::llround(peak.value))));
    }
    return run.ranks.empty() ? tr("no ops") : opsText(run.ranks.front()->total.count);
}

QString RunWords::labelOf(const Run& run)
{
    if (run.synthetic())
        return tr("synthetic");
    if (!run.ranks.empty() && run.knownRankCount() > 1 && run.ranks.front()->device.rank)
        return qt(describeRankCount(run, run.ranks.size()));
    if (run.ranks.size() > 1)
        return tr("%1 devices").arg(run.ranks.size());
    return run.log && !run.ranks.empty() ? "+ " + qt(elided(nameOf(run.log->path), 14)) : QString();
}

} // namespace npuscope
