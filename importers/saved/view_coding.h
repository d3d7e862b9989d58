#pragma once

#include "store/saved_view.h"

namespace npuscope {

/// The content of the section `VIEW`. Its texts are masked.
std::string encodeView(SavedView view);
/// Throws `DamagedSave`, also if the view names a run beyond `runCount`.
SavedView decodeView(std::string_view bytes, std::size_t runCount);

/// The bytes are for the user's own settings, so nothing is masked.
std::string encodeSession(KeptSession session);
/// Damaged bytes give a session with no runs.
KeptSession decodeSession(std::string_view bytes);

} // namespace npuscope
