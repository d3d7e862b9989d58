#pragma once

#include "base/message.h"
#include "compare/comparison.h"
#include "job/run.h"

namespace npuscope {

// A comparison in words.

/// "typical step", "step 24", "whole capture"
Message describe(const CompareWindow& window);

/// What to call the two sides: their runs' names, or more where those are alike.
std::pair<Message, Message> sideNames(const Run& base, const Device& baseDevice, const Run& other,
                                      const Device& otherDevice);

/// "slow is 6.6× slower than gpu: 574 ms against 87.1 ms a step"
Message verdictSentence(const Comparison& comparison, const Message& baseName, const Message& otherName);

/// Adds to the title of an exported row that the new side was scaled, if it was.
Message withScaling(const Message& title, const Comparison& comparison);

/// "50 and 48 steady steps"
Message describeWindows(const Comparison& comparison);

/// "Data movement"
Message plainTitleOf(const Cause& cause);
/// "Data movement on AI CPU", where that is most of the change.
Message titleOf(const Cause& cause);

/// "AI CPU → AI Core, float32 → float16"
Message describeChanges(const OpDifference& row);

/// "6.6×", "4.1 %"
std::string describeAmount(const Comparison& comparison);
/// Families and stand-ins have titles. Any other key is shown as it is.
Message titleOfKey(const std::string& key, Matching matching, Unplaced unplaced = Unplaced::No);
/// "336 ops · 8.99 ms · 612 TFLOPS, 62 % of the peak"
Message describeSide(const KeySide& side, Vendor vendor);
/// "The same work, 29 % slower"; empty where the work of a side is not known.
Message describeWork(const OpDifference& row);

/// A finding of the base run whose rule was checked in the new run, and did not fire there.
struct GoneFinding {
    std::string id;
    Message title;
    /// Only a finding of the base run's plan has an estimate.
    std::optional<Nanos> estimatedGain{};
};

struct FindingChanges {
    std::vector<GoneFinding> gone{};
    /// The sum of the estimates, and what all changes together gained. Both are known, or neither is.
    std::optional<Nanos> estimatedGain{};
    std::optional<Nanos> measuredGain{};
};

/// A line for each finding that went away, then the estimated gain beside the measured one.
std::vector<Message> describeFindingChanges(const FindingChanges& changes, Verdict verdict);

/// All that goes with the verdict, each as one line, with the most important first. There is at least one.
std::vector<Message> notesOnVerdict(const Comparison& comparison, const FindingChanges& changes);

} // namespace npuscope
