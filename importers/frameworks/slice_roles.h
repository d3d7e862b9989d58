#pragma once

#include "base/progress.h"
#include "store/capture.h"

namespace npuscope {

/// Gives each slice its parent, and each slice of the host its role.
void assignSliceRoles(Capture& capture, const Progress& progress);

} // namespace npuscope
