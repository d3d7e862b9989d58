#pragma once

#include "base/column.h"
#include "base/message.h"
#include "base/nanos.h"
#include "device/budget.h"
#include "findings/remedy.h"
#include "replay/estimator.h"

#include <array>
#include <map>
#include <optional>

namespace npuscope {

struct Cluster;

enum class Severity : std::uint8_t { Information, Low, Medium, High };

/// Where, besides the timeline, the evidence of a finding is on show.
enum class Topic : std::uint8_t { None, Steps, Utilization, Memory, Ranks, Roofline, Chains, IdleCauses };

/// Something that is wrong with a run.
struct Finding {
    std::string id;
    /// One sentence with measured figures.
    Message title;
    std::vector<Message> evidence;
    /// What the rule itself advises. The diagnosis turns it into the first of `remedies`.
    std::vector<Message> advice;
    /// The table of remedies does not apply.
    bool adviceIsComplete = false;
    /// What the rule saw, by the names that `needs` and `unless` have in the table of remedies.
    std::map<std::string, Sign> seen;
    /// For a symptom, the ids of the findings that explain it. A rule lists those that may.
    std::vector<std::string> explainedBy;
    /// The evidence to add if no finding of `explainedBy` fires.
    Message ifUnexplained;
    /// The measured time that the finding is about: in the typical step or, without steps, in the capture. It
    /// is neither a gain nor a limit on one. Costs overlap; never add them.
    std::optional<Nanos> cost;
    bool costIsPerStep = true;
    Severity severity = Severity::Information;

    /// The index of the rank that `ops` and `range` are on.
    std::size_t device = 0;
    /// Whether the rule has already said which rank the finding is on, and why.
    bool namesItsRank = false;
    /// The ops behind the finding, in order of start.
    std::vector<Row> ops;
    std::optional<TimeRange> range;
    /// A line of the run's main log.
    std::optional<std::uint64_t> line;
    Topic topic = Topic::None;
    /// The line of the budget that the finding explains, in whole or in part.
    std::optional<BudgetLine> budgetLine{};
    /// The indices of a typical rank and of the one that is behind it, where the ops of both are there to
    /// compare.
    std::optional<std::pair<std::size_t, std::size_t>> ranksToCompare{};
    /// The number of a rank that the finding names, and whose profile is not open.
    std::optional<int> missingRank{};
    /// The other lines of the budget that it explains.
    std::vector<BudgetLine> moreLines{};
    std::vector<Remedy> remedies{};
    /// The estimated gain of its best remedy alone.
    std::optional<Nanos> gain{};
    /// Whether its remedies would gain next to nothing or, if they have no estimate, even making its ops free.
    bool gainsLittle = false;
    /// For a finding that lies mostly in the slower steps, and so has no cost: its time in the mean step.
    std::optional<Nanos> meanTime{};

    Sign& see(const std::string& name) { return seen[name]; }
    bool explains(BudgetLine some) const
    {
        return budgetLine == some || std::ranges::count(moreLines, some) > 0;
    }
    /// Whether it is about the rank at `device`, and not about a log or the whole run.
    bool isOfRank() const { return budgetLine || !ops.empty() || range || namesItsRank; }
    /// Whether the gain of any of its remedies could be estimated.
    bool hasEffect() const
    {
        return std::ranges::any_of(remedies, [](const Remedy& remedy) { return remedy.effect.has_value(); });
    }
    bool isUrgent() const { return id == "runtime-error" || id == "below-target"; }
};

/// One step of the plan. Its gain comes on top of those before it.
struct PlanEntry {
    std::string findingId;
    std::string remedyId;
    Nanos gain = 0;
    Nanos stepAfter = 0;
    Method method = Method::None;
};

/// What to change first, and the step after each change.
struct Plan {
    /// The index of the rank whose step is estimated.
    std::size_t rank = 0;
    /// Its typical step or, unless `perStep`, its whole capture. It is zero for a run with no device.
    Nanos step = 0;
    bool perStep = false;
    std::vector<PlanEntry> entries{};
    /// Why the replay gives no estimates, if it does not.
    Message refusal{};
};

/// What holds the step back.
enum class Limit : std::uint8_t { Host, Input, Device, Communication, Pipeline };

/// The spelling in JSON.
constexpr std::string_view keyOf(Limit limit)
{
    constexpr std::array<std::string_view, 5> keys{"host", "input", "device", "communication", "pipeline"};
    return keys[static_cast<std::size_t>(limit)];
}

/// A large line of a rank's budget that no finding explains.
struct UnexplainedLine {
    std::size_t rank = 0;
    BudgetLine line = BudgetLine::IdleOther;
    Nanos time = 0;
    /// What to record so that it can be explained.
    Message needs;
};

/// A rule without its evidence is not checked, which is not the same as fine.
struct NotChecked {
    std::string id;
    Message needs;
};

struct Diagnosis {
    /// Errors come first, then a missed target, then the rest by cost. A symptom that others explain comes
    /// after them.
    std::vector<Finding> findings;
    std::vector<NotChecked> notChecked;
    /// What looks like a fault or a cure, and is not.
    std::vector<Message> explanations;
    /// Where the findings rest on a part of the job or of its steps.
    std::vector<Message> caveats;
    /// The cluster of the ranks that were diagnosed.
    std::shared_ptr<const Cluster> cluster{};
    /// The index of the rank that the others wait for. It is the first if none stands out.
    std::size_t limitingRank = 0;
    std::optional<Limit> limit{};
    Plan plan{};
    /// The longest line comes first.
    std::vector<UnexplainedLine> unexplained{};
    /// The ids of the rules that gave one of `explanations` in place of a finding.
    std::vector<std::string> explainedRules{};
};

/// The spelling in JSON.
constexpr std::string_view keyOf(Severity severity)
{
    constexpr std::array<std::string_view, 4> keys{"information", "low", "medium", "high"};
    return keys[static_cast<std::size_t>(severity)];
}

/// The symptoms to fold under `cause`, which are the findings that name it as their first cause.
inline std::vector<const Finding*> symptomsOf(const Diagnosis& diagnosis, const Finding& cause)
{
    std::vector<const Finding*> symptoms;
    for (const Finding& finding : diagnosis.findings) {
        if (!finding.explainedBy.empty() && finding.explainedBy.front() == cause.id)
            symptoms.push_back(&finding);
    }
    return symptoms;
}

} // namespace npuscope
