#pragma once

#include "store/attachments.h"
#include "store/capture.h"
#include "store/saved_view.h"

namespace npuscope {

// Analysis relies on these invariants, so a file that breaks one is damaged. They throw `DamagedSave`.

void checkSaved(const Capture& capture);
void checkSaved(const RunExtras& extras);
void checkSaved(const KeptTimeline& timeline);
void checkSaved(const SavedView& view, std::size_t runCount);

} // namespace npuscope
