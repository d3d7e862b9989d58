#pragma once

#include "store/device.h"

namespace npuscope {

/// The kind, requests and tokens that vLLM or SGLang wrote into the name of a forward pass. Nothing for any
/// other name, and for a pass with no request.
std::optional<Step> engineStepNamed(std::string_view name);

} // namespace npuscope
