#pragma once

#include "store/tensor.h"
#include "store/work.h"

namespace npuscope {

/// One call of a PyTorch op, as Kineto describes it. There are no output shapes.
struct PyTorchCall {
    std::string_view name;
    std::vector<Tensor> inputs;
    /// `Concrete Inputs`: for each input its value as text, if it is no tensor. Empty if they were not
    /// recorded.
    std::vector<std::string_view> values{};
};

bool hasPyTorchFormula(std::string_view name);
/// Whether its formula reads `PyTorchCall::values`.
bool needsConcreteInputs(std::string_view name);
/// FLOP and bytes, each only where the inputs settle it. Float32 counts as `Precision::Float32`.
Work workOfPyTorchCall(const PyTorchCall& call);

} // namespace npuscope
