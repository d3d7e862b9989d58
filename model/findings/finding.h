#pragma once

#include "base/column.h"
#include "base/message.h"
#include "base/nanos.h"

#include <array>
#include <optional>

namespace npuscope {

enum class Severity : std::uint8_t { Information, Low, Medium, High };

/// Where, besides the timeline, the evidence of a finding is on show.
enum class Topic : std::uint8_t { None, Steps, Utilization, Memory, Ranks };

/// Something that is wrong with a run.
struct Finding {
    std::string id;
    /// One sentence with measured figures.
    Message title;
    std::vector<Message> evidence;
    /// At most three things to try.
    std::vector<Message> advice;
    /// The rule's usual advice does not apply.
    bool adviceIsComplete = false;
    /// An upper limit on the gain: for each step or, without steps, in the capture. Costs overlap; never add
    /// them.
    std::optional<Nanos> cost;
    bool costIsPerStep = true;
    Severity severity = Severity::Information;

    /// The index of the rank that the next two are on.
    std::size_t device = 0;
    /// The ops behind it, in order of start.
    std::vector<Row> ops;
    std::optional<TimeRange> range;
    /// A line of the run's main log.
    std::optional<std::uint64_t> line;
    Topic topic = Topic::None;
};

/// A rule without its evidence is not checked, which is not the same as fine.
struct NotChecked {
    std::string id;
    Message needs;
};

struct Diagnosis {
    /// Errors, a missed target, then by cost.
    std::vector<Finding> findings;
    std::vector<NotChecked> notChecked;
    /// What looks like a fault or a cure, and is not.
    std::vector<Message> explanations;
};

/// The spelling in JSON.
constexpr std::string_view keyOf(Severity severity)
{
    constexpr std::array<std::string_view, 4> keys{"information", "low", "medium", "high"};
    return keys[static_cast<std::size_t>(severity)];
}

} // namespace npuscope
