#pragma once

#include "io/importer.h"

namespace npuscope {

extern const Importer databaseImporter;

} // namespace npuscope
