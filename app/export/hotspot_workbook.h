#pragma once

#include "hotspots/hotspots.h"
#include "present/table.h"
#include "questions/subject.h"
#include "workspace/workspace.h"

namespace npuscope {

/// `hotspots` is the first sheet. Then follow, in readable units and as far as they were recorded: the ops that
/// `query` chooses by shape and by module, and the budget, the findings and the plan of the subject's rank.
std::string hotspotWorkbook(const Table& hotspots, Workspace& workspace, const Subject& subject,
                            HotspotQuery query, Progress& progress, Translator translate);

} // namespace npuscope
