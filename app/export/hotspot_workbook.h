#pragma once

#include "hotspots/hotspots.h"
#include "present/table.h"
#include "questions/subject.h"
#include "workspace/workspace.h"

namespace npuscope {

struct WorkbookScope {
    /// Reads all ranks of the run, and lists their rows on the same sheets with a column for the rank. A range
    /// that is one of the subject's steps stands for the step of that number on each rank. `HotspotQuery::only`
    /// names ops of one device, so it is ignored.
    bool hasAllRanks = false;
    /// The first sheet keeps only this many rows of each rank.
    std::optional<std::size_t> mostRows{};
};

/// `hotspots` is the first sheet, unless the scope is all ranks. Then follow, as far as they were recorded: the
/// ops that `query` chooses by shape, by module and by part of the layers, the budget, the findings, the plan
/// and the peak memory. It may read files, and throws as the workspace does.
std::string hotspotWorkbook(const Table& hotspots, Workspace& workspace, const Subject& subject,
                            const HotspotQuery& query, Progress& progress, Translator translate,
                            const WorkbookScope& scope = {});

} // namespace npuscope
