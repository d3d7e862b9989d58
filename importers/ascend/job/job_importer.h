#pragma once

#include "io/importer.h"

namespace npuscope {

extern const Importer jobImporter;

} // namespace npuscope
