#pragma once

#include "findings/device_window.h"
#include "logs/log_figures.h"

namespace npuscope {

/// Step times, from a profile or a log alike.
struct StepSeries {
    const std::vector<Step>& steps;
    const StepTimes& times;
};

/// All that a rule may look at: the run, and one of its devices.
struct Case {
    const Run& run;
    std::span<const FiguresPtr> devices;
    /// The main log; may be null.
    const TrainingLog* log;
    const LogFigures& logFigures;
    Framework framework;
    bool onAscend;
    /// Null for a run with no device.
    std::shared_ptr<const DeviceWindow> window{};

    /// The device's steps, else the log's.
    std::optional<StepSeries> steps() const;
    std::optional<StepSeries> logSteps() const;
    /// The log's messages of one kind.
    std::vector<const LogMessage*> messages(MessageKind kind) const;
    /// The window, if it is long enough for the rules on a timeline.
    const DeviceWindow* timeline() const { return window && window->hasTimeline() ? window.get() : nullptr; }
};

struct Outcome {
    Outcome(Finding found) : checked(true), finding(std::move(found)) {}

    /// The rule had its evidence, or had not, and found nothing.
    static Outcome nothing(bool hadEvidence = true) { return Outcome(hadEvidence); }

    bool checked;
    std::optional<Finding> finding;

private:
    explicit Outcome(bool hadEvidence) : checked(hadEvidence) {}
};

// A rule gives the title, evidence and cost, and any advice that depends on what it found.

// placement_rules.cpp
Outcome aiCpuFallback(const Case& of);
Outcome hostFallback(const Case& of);
/// Whether passes took effect that the switch file turns off.
bool fusionResultIsStale(const SideFiles& side);

// idle_rules.cpp
Outcome burstyUtilization(const Case& of);
Outcome inputBound(const Case& of);
Outcome launchBound(const Case& of);

// precision_rules.cpp
Outcome mixedPrecisionInactive(const Case& of);
Outcome castOverhead(const Case& of);
Outcome dynamicShape(const Case& of);
std::optional<Message> whyMixedPrecisionCannotHelp(const Case& of);

// step_rules.cpp
Outcome warmupSteps(const Case& of);
Outcome stepTimeShift(const Case& of);
Outcome belowTarget(const Case& of);

// health_rules.cpp
Outcome memoryPeak(const Case& of);
Outcome lossOverflow(const Case& of);
Outcome precisionReduced(const Case& of);
Outcome runtimeError(const Case& of);
Outcome lowFrequency(const Case& of);

// rank_rules.cpp
Outcome exposedCommunication(const Case& of);
Outcome slowRank(const Case& of);

/// "Line 12, 3 times: …"
Message quote(const LogMessage& message);
/// Adds the log's `max_rowsize` warnings, if any, as one suspect.
void addRowSizeSuspect(Finding& finding, const Case& of);

} // namespace npuscope
