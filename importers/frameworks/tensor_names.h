#pragma once

#include "store/capture.h"

namespace npuscope {

/// By the spellings of CANN, HCCL, MindSpore, PyTorch and C++.
ElementType elementTypeNamed(std::string_view name);

/// Fills `capture.tensors` with the texts that its ops hold.
void parseTensors(Capture& capture);

} // namespace npuscope
