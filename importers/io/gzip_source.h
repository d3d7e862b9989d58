#pragma once

#include "io/byte_source.h"

namespace npuscope {

/// Inflates `compressed`, member after member. Damage ends the stream and sets `brokeOff`.
SourcePtr gunzip(SourcePtr compressed);

} // namespace npuscope
