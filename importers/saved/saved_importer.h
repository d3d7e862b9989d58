#pragma once

#include "io/importer.h"

namespace npuscope {

/// The captures of a `.npuscope` file. Throws `InputError`.
std::vector<CaptureSource> capturesOfSavedFile(const Path& file);

} // namespace npuscope
