#pragma once

#include "compare/op_differences.h"
#include "compare/workload.h"

namespace npuscope {

enum class Verdict : std::uint8_t { Slower, Faster, Same, Uncertain };

/// The spelling in JSON.
std::string_view keyOf(Verdict verdict);

/// One row of the difference, in elapsed time.
struct Cause {
    /// A family, `communication_exposed`, `copies`, `idle`; or `unsplit`, where a side has no ops.
    std::string key;
    Nanos base = 0;
    Nanos other = 0;
    Nanos baseOnAiCpu = 0;
    Nanos otherOnAiCpu = 0;

    Nanos delta() const { return other - base; }
    Nanos deltaOnAiCpu() const { return otherOnAiCpu - baseOnAiCpu; }
    /// "Data movement on AI CPU", where that is most of the change.
    std::string title() const;
    /// Whether these kernels' time is counted under it.
    bool holds(const KernelTime& kernel) const;
};

/// Every difference is the other run minus the base.
struct Comparison {
    CompareWindow base;
    CompareWindow other;
    Verdict verdict = Verdict::Same;
    /// The largest difference that would still count as the same.
    Nanos noise = 0;
    /// Largest change first. They add up to `delta` exactly.
    std::vector<Cause> causes;
    std::vector<Trait> traits;
    /// Why the verdict is uncertain.
    std::vector<std::string> reasons;
    /// What else the reader should know before trusting it.
    std::vector<std::string> cautions;

    Nanos delta() const { return other.length - base.length; }
    std::optional<double> ratio() const;
    /// For a gate: more than `percent` slower, and not within the noise.
    bool isSlowerBy(double percent) const;
};

Comparison compareWindows(const CompareWindow& base, const CompareWindow& other);

/// What to call the two sides: their runs' names, or more where those are alike.
std::pair<std::string, std::string> sideNames(const Run& base, const Device& baseDevice, const Run& other,
                                              const Device& otherDevice);
/// "slow is 6.6× slower than gpu: 574 ms against 87.1 ms a step"
std::string verdictSentence(const Comparison& comparison, const std::string& baseName,
                            const std::string& otherName);
/// "50 and 48 steady steps"
std::string describeWindows(const Comparison& comparison);
Table causeTable(const Comparison& comparison);

} // namespace npuscope
