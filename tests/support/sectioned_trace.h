#pragma once

#include <string>

namespace npuscope::test {

/// An Ascend trace laid out as torch_npu writes one: first all host calls, then the names of the processes,
/// then the device's tasks. Each of its 12,000 rounds has 30 µs of MatMul on the AI Core and 10 µs of TopK on
/// the AI CPU. One all-reduce takes as long as all of those.
std::string sectionedTrace();

} // namespace npuscope::test
