#include "discovery/added_ranks.h"

#include "discovery/find_runs.h"

#include <set>

namespace npuscope {

RunSource withRanksAt(RunSource run, const Path& path, Progress& progress)
{
    std::set<std::optional<int>> present{std::nullopt};
    for (const CaptureSource& capture : run.captures)
        present.insert(capture.rank);
    std::set<int> added;
    for (const RunSource& found : findRuns(path, progress)) {
        for (const CaptureSource& capture : found.captures) {
            if (present.contains(capture.rank))
                continue;
            if (!added.insert(*capture.rank).second)
                throw InputError("add-rank.several", path, *capture.rank);
            run.captures.push_back(capture);
        }
        run.mounts.add(found.mounts);
    }
    if (added.empty())
        throw InputError("add-rank.none", path);
    std::ranges::stable_sort(run.captures, {}, &CaptureSource::rank);
    return run;
}

} // namespace npuscope
