#pragma once

#include "device/device_figures.h"
#include "support/whole_run.h"

namespace npuscope::test {

struct OpSpec {
    Nanos start = 0;
    Nanos end = 0;
    Unit unit = Unit::AiCore;
    std::string type = "Mul";
    /// The type if empty.
    std::string name{};
    std::string shapes{};
    std::string dataTypes{};
    std::string stream{};
};

/// One Ascend device. Steps are numbered from 1.
WholeRun runOf(const std::vector<OpSpec>& ops, const std::vector<TimeRange>& steps = {});
FiguresPtr figuresOf(const std::vector<OpSpec>& ops, const std::vector<TimeRange>& steps = {});
/// Steps that follow each other from zero.
std::vector<TimeRange> stepsLasting(const std::vector<Nanos>& durations);
/// Up to 40 overlapping ops of any unit within 0 to 260. Only inside a property.
std::vector<OpSpec> randomOps();

} // namespace npuscope::test
