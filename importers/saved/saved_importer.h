#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// `.npuscope` files. Each capture in one is a source of its own, so ranks load one at a time.
extern const Importer savedImporter;

} // namespace npuscope
