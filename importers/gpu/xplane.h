#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The `xplane.pb` of TensorFlow 2 and JAX. It wins over the `trace.json.gz` of the same host.
extern const Importer xplaneImporter;

} // namespace npuscope
