#pragma once

#include "base/nanos.h"

#include <map>
#include <random>
#include <string>
#include <vector>

namespace npuscope {

inline constexpr int demoSteps = 50;

/// What an op type costs in one step, shared among its nodes by weight.
struct DemoType {
    std::string_view name;
    double aiCoreMs;
    /// The time is zero for a type that only Ascend's compiler inserts.
    double gpuMs;
    /// The time is zero for a type that never falls back.
    double aiCpuMs;
    std::string_view gpuKernel;
};

struct DemoNode {
    std::string name;
    const DemoType* type;
    std::vector<int> shape;
    /// The node's share of the time of its type.
    double share;
    /// The last of the backward pass.
    bool endsBackward = false;
};

/// One training step of an invented depth and pose network, in order of execution.
std::vector<DemoNode> demoGraph();

/// Makes times vary a little, the same way on every machine.
class Jitter {
public:
    explicit Jitter(unsigned seed) : m_engine(seed) {}

    /// `milliseconds`, give or take the share `spread`.
    Nanos operator()(double milliseconds, double spread)
    {
        const double unit = static_cast<double>(m_engine() % 2001) / 1000 - 1;
        return static_cast<Nanos>(milliseconds * 1e6 * (1 + spread * unit));
    }

private:
    std::mt19937 m_engine;
};

/// Microseconds with three decimals, as the profilers write them.
std::string exactMicros(Nanos time);

/// The content of each file, by its path within the run's folder.
using DemoFiles = std::map<std::string, std::string>;

struct DemoJob {
    unsigned seed;
    bool fallsBack;
    bool mixedPrecision;
    /// The wait before the first op of each step.
    double waitMs;
};

/// A TensorFlow job of 2021 on an Ascend 910.
DemoFiles demoJobFiles(const std::vector<DemoNode>& graph, DemoJob job);
/// A TensorFlow 2 trace.
DemoFiles demoGpuFiles(const std::vector<DemoNode>& graph);

} // namespace npuscope
