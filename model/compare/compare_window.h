#pragma once

#include "device/device_figures.h"
#include "store/saved_view.h"

namespace npuscope {

enum class WindowKind : std::uint8_t { Typical, Step, Range, All };

/// The spelling in JSON.
std::string_view keyOf(WindowKind kind);

/// The part of one run that is compared.
struct CompareWindow {
    FiguresPtr figures;
    WindowKind kind = WindowKind::All;
    /// The stretches that are averaged, in time order. Empty for a typical step whose ops were not recorded.
    std::vector<TimeRange> ranges;
    /// The mean length of `ranges`, rounded down.
    Nanos length = 0;
    /// What a timeline shows: for the typical step, the real one nearest to it.
    std::optional<TimeRange> shown;
    /// The number of the step that is shown.
    std::optional<std::int64_t> step;
    /// The name of a host range.
    std::string name;
    /// For a step or the typical one: the figures of the steps of its kind, and what a serving engine worked
    /// on.
    StepTimes times{};
    std::optional<std::int64_t> requests{};
    std::optional<std::int64_t> tokens{};

    /// Ops with no start are compared as a sum, with no `ranges`. `length` is then the sum of all durations
    /// divided by this number. It is zero for any other window.
    std::int64_t sumDivisor = 0;

    /// What all times of the window are multiplied by, so that it stands for as much work as the other side.
    /// `length` has been multiplied already.
    double scale = 1;

    Nanos scaled(Nanos time) const
    {
        return scale == 1 ? time : std::llround(static_cast<double>(time) * scale);
    }
    /// Divides sums by `count` and scales them, so that the results add up to what their total would give.
    std::vector<Nanos> meansOf(std::span<const Nanos> sums, std::int64_t count) const;
    bool isSum() const { return sumDivisor > 0; }
    bool hasOps() const { return !ranges.empty() || isSum(); }
    bool isStep() const { return kind == WindowKind::Typical || kind == WindowKind::Step; }
};

bool hasStepsOf(const DeviceFigures& figures, StepKind kind);

/// The device must have steps of that kind.
CompareWindow typicalWindow(const FiguresPtr& figures, StepKind kind);

/// Makes two windows of one sort. Typical steps of different kinds change to a kind that both sides have, if
/// there is one. Beside a sum, the other side is summed too.
void agreeOnWindows(CompareWindow& base, CompareWindow& other);

/// Whether the window is a step of a step table that has op totals beside it.
bool hasTotalsOfSteps(const CompareWindow& window);
/// The window whose ops stand for those of `window`. Totals beside a step table are divided by its steps.
CompareWindow windowOfOps(const CompareWindow& window);

/// The typical step or, without steps, the whole capture. There is none if there are neither steps nor ops.
std::optional<CompareWindow> defaultWindow(const FiguresPtr& figures);
/// `step` is the index of a covered step.
CompareWindow stepWindow(const FiguresPtr& figures, std::size_t step);
CompareWindow rangeWindow(const FiguresPtr& figures, TimeRange range, std::string name = {});
/// First op to last or, if no op has a start, the sum of all. Nothing if there are no ops.
std::optional<CompareWindow> wholeWindow(const FiguresPtr& figures);
/// Where the device did the work of the last host slice with that name or, if none has it, with that text in
/// its name.
std::optional<CompareWindow> namedWindow(const FiguresPtr& figures, std::string_view name);

SavedWindow savedFormOf(const CompareWindow& window);
/// Gives the default window if the device lacks the saved one.
std::optional<CompareWindow> restoredWindow(const FiguresPtr& figures, const SavedWindow& saved);

/// Names of the ranges that the user marked on the host, longest first.
std::vector<std::string> rangeNames(const Capture& capture, std::size_t limit);

} // namespace npuscope
