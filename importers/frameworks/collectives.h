#pragma once

#include "store/capture.h"

namespace npuscope {

/// Fills `device.collectives` from the names and arguments of its ops and from its transfers, and adds the
/// groups that the arguments describe to `capture`.
void findCollectives(Capture& capture, Device& device);

} // namespace npuscope
