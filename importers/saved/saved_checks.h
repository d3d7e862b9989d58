#pragma once

#include "store/attachments.h"
#include "store/capture.h"

namespace npuscope {

// Analysis relies on these invariants, so a file that breaks one is damaged. Both throw `DamagedSave`.

void checkSaved(const Capture& capture);
void checkSaved(const Attachments& attachments);

} // namespace npuscope
