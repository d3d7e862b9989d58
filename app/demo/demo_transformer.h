#pragma once

#include "demo/demo_model.h"

namespace npuscope {

// An invented transformer of 12 layers in training, with no stacks. On the NPU its MLP is slower, because its
// SwiGLU is written out in small ops, in float32.

/// A PyTorch trace of a GPU.
DemoFiles demoTransformerOnGpu();
/// The op table of torch_npu's export.
DemoFiles demoTransformerOnNpu();

} // namespace npuscope
