#pragma once

#include "ops/activity.h"

namespace npuscope {

struct DeviceFigures;

/// The parts of a step, refined. Every nanosecond is in one line.
enum class BudgetLine : std::uint8_t {
    /// The FLOP of matrix and attention ops over the peak.
    AtPeak,
    /// The rest of the time of matrix and attention ops.
    BelowPeak,
    /// Matrix and attention ops whose FLOP or peak is not known.
    Matrix,
    OtherCompute,
    AiCpu,
    Input,
    Copies,
    /// The last part of a collective, in which its data moves.
    Transfer,
    /// Waiting in the sends and receives of a pipeline.
    StageWait,
    /// Any other waiting in collectives.
    RankWait,
    /// Collectives that cannot be split.
    Communication,
    /// Idle while the host is in the data loader.
    IdleInput,
    /// Short gaps that end in an op which the host had not launched yet.
    IdleLaunch,
    /// Idle while the host is in another named call.
    IdleHost,
    IdleOther
};
inline constexpr std::array allBudgetLines{
    BudgetLine::AtPeak,     BudgetLine::BelowPeak, BudgetLine::Matrix,        BudgetLine::OtherCompute,
    BudgetLine::AiCpu,      BudgetLine::Input,     BudgetLine::Copies,        BudgetLine::Transfer,
    BudgetLine::StageWait,  BudgetLine::RankWait,  BudgetLine::Communication, BudgetLine::IdleInput,
    BudgetLine::IdleLaunch, BudgetLine::IdleHost,  BudgetLine::IdleOther};

/// The spelling in JSON; the catalogue words it under `budget.<key>`.
std::string_view keyOf(BudgetLine line);
/// The part that `line` refines.
Part partOf(BudgetLine line);

/// A line with this share of the step is large, and must be explained.
inline constexpr double largeShare = 0.1;

template <class T>
struct PerBudgetLine {
    std::array<T, allBudgetLines.size()> values{};

    T& operator[](BudgetLine line) { return values[static_cast<std::size_t>(line)]; }
    const T& operator[](BudgetLine line) const { return values[static_cast<std::size_t>(line)]; }
};

struct Budget : PerBudgetLine<Nanos> {
    Nanos total() const { return std::reduce(values.begin(), values.end()); }
    /// Whether matrix ops have lines of their own.
    bool splitsCompute() const { return (*this)[BudgetLine::AtPeak] > 0 || (*this)[BudgetLine::Matrix] > 0; }
};

/// The line that holds all or most of an op. All collectives are on `Communication`.
BudgetLine lineOfOp(const DeviceFigures& figures, Row op);
/// The line for the time before a collective's transit, or for all its time if the transit is not known.
BudgetLine waitLineOf(const DeviceRef& device, const Collective& collective);
/// The largest line that refines `part`.
BudgetLine largestLineOf(const Budget& budget, Part part);

/// Measures the budget of the mean of `ranges`, which are in order of start and whose mean parts are `parts`.
/// The lines of each part add up to it exactly. O(n).
Budget measureBudget(const DeviceFigures& figures, std::span<const TimeRange> ranges, const Parts& parts);

} // namespace npuscope
