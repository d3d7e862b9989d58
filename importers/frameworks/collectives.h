#pragma once

#include "store/draft.h"

namespace npuscope {

/// Gives a GPU's collective kernels the unit of communication. Ascend's keep the unit that ran them, with a
/// note.
void settleCollectiveUnits(Capture& capture, Device& device);

/// Fills `device.collectives` from the names and arguments of its ops and from its report, and adds the
/// groups that the arguments describe to `capture`.
void findCollectives(Capture& capture, Device& device, const CommunicationReport& report);

} // namespace npuscope
