#pragma once

#include "cluster/cluster.h"
#include "findings/device_window.h"
#include "job/rank_summary.h"
#include "job/run.h"
#include "logs/log_figures.h"

namespace npuscope {

/// What a rule found, if it had the evidence to look.
struct Outcome {
    Outcome(bool hadEvidence, std::optional<Finding> found) : checked(hadEvidence), finding(std::move(found)) {}
    Outcome(Finding found) : Outcome(true, std::move(found)) {}

    static Outcome notChecked() { return fineIf(false); }
    static Outcome fine() { return fineIf(true); }
    /// Fine if it had the evidence, else not checked.
    static Outcome fineIf(bool hadEvidence) { return {hadEvidence, std::nullopt}; }

    bool checked;
    std::optional<Finding> finding;
    /// Why something that looks like a cure is none. Only the first rank's explanation is shown.
    std::optional<Message> explanation;
};

/// The little of a run that a check of ops may depend on. When it changes, the ops of every rank have to be
/// read again.
struct RankContext {
    /// The framework that the log and the side files show, for a profile that shows none.
    Framework framework = Framework::Unknown;
    /// The ops that the log says ran on the host.
    std::vector<std::string> hostFallbackOps;
    SideFiles side;

    bool operator==(const RankContext&) const = default;
};

/// One rank, while its ops are in memory.
struct OpEvidence {
    /// The steady steps, which decide whether a rule fires.
    const DeviceWindow& window;
    /// The steps that make the typical step. A finding takes its figures from them, so that they agree with
    /// every page.
    const DeviceWindow& typical;
    const RankContext& context;
    Framework framework;
    bool onAscend;

    /// The window, if it is long enough for the rules on a timeline.
    const DeviceWindow* timeline() const { return window.hasTimeline() ? &window : nullptr; }

    /// Whether the line is large in the typical step or in the mean of the steady ones.
    bool isLarge(BudgetLine line) const;

    /// The cost in one step of a window.
    using Measure = std::function<Nanos(const DeviceWindow&)>;
    using Describe = std::function<Finding(const DeviceWindow&, Nanos cost)>;
    /// The finding that `describe` gives for the typical step, with its cost. What lies mostly in the slower
    /// steps is described for all steady steps instead, says so, and has no cost.
    Finding costing(const Measure& measure, const Describe& describe) const;
};

/// Step times, from a profile or a log alike.
struct StepSeries {
    const std::vector<Step>& steps;
    const StepTimes& times;
};

/// The run with its logs and monitors, and the summary of one rank.
struct Evidence {
    const Run& run;
    std::span<const RankPtr> ranks;
    /// Null for a run with no device.
    const RankSummary* rank;
    /// What the rule's `checkOps` found on that rank.
    const Outcome& ofOps;
    /// The main log; may be null.
    const TrainingLog* log;
    const LogFigures& logFigures;
    Framework framework;
    bool onAscend;
    /// The cluster that `ranks` form.
    const Cluster& cluster;

    /// The rank's steps, else the log's.
    std::optional<StepSeries> steps() const;
    std::optional<StepSeries> logSteps() const;
    /// The log's messages of one kind.
    std::vector<const LogMessage*> messages(MessageKind kind) const;
};

/// One kind of finding. It gives the title, evidence and cost, and any advice that depends on what it found.
struct Rule {
    /// The spelling in JSON, and the key of its thresholds, advice and words.
    std::string_view id;
    /// Runs once for each rank, and its outcome is kept. May be null.
    Outcome (*checkOps)(const OpEvidence& evidence) = nullptr;
    /// Runs for each rank whenever findings are asked for, and has the last word. May be null.
    Outcome (*checkRun)(const Evidence& evidence) = nullptr;
    /// Runs after all `checkOps` of a rank, in place of its own, and is given their outcomes. May be null.
    Outcome (*explainRest)(const OpEvidence& evidence, std::span<const Outcome> others) = nullptr;
    /// Whether `checkRun` is to run once only, with the first rank. It may then set `Finding::device`.
    bool isOfWholeRun = false;
    /// Whether the rule needs the evidence that converted JSON leaves out. One that looks only at ops, steps
    /// and logs does not.
    bool needsCauses = true;
    /// Whether `checkOps` takes so long on one thread that the others would wait for it, if it came last.
    bool startsEarly = false;
};

/// The rules, in the order in which findings of equal cost are shown.
std::span<const Rule* const> allRules();

// The helpers below are shared by the rules.

/// The most op types, messages and the like that one finding lists.
inline constexpr std::size_t mostListed = 5;

/// "Line 12, 3 times: …"
Message quote(const LogMessage& message);
/// How often the log has these messages in all.
std::int64_t countOccurrences(const std::vector<const LogMessage*>& messages);
/// The first `mostListed` distinct ops that the messages name.
std::vector<std::string> opsNamedIn(const std::vector<const LogMessage*>& messages);
/// Adds the log's warnings about rows that are too large, if any, as one suspect, with its remedy.
void addRowSizeSuspect(Finding& finding, const Evidence& evidence);
/// Adds the host's synchronizes as the sign `host-waits`, if a step has many. After each the device runs dry.
void addHostWaits(Finding& finding, const DeviceWindow& window);
/// Whether passes took effect that the switch file turns off.
bool fusionResultIsStale(const SideFiles& side);
std::vector<Nanos> steadyDurations(const StepSeries& series);

/// Some ops that are listed as one.
struct OpsByLabel {
    std::string_view label;
    std::vector<Row> ops;
    Nanos time = 0;
};

/// Groups `ops` by `labelOf`. The group with the most time comes first.
std::vector<OpsByLabel> groupByLabel(const DeviceWindow& window, std::span<const Row> ops,
                                     const std::function<StringId(Row)>& labelOf);
/// Groups `ops` by `DeviceFigures::labelOf`.
std::vector<OpsByLabel> groupByLabel(const DeviceWindow& window, std::span<const Row> ops);

/// The line that holds most of the time of `ops`.
BudgetLine computeLineOf(const DeviceWindow& window, std::span<const Row> ops);

/// The first few of a list.
template <class T>
std::span<const T> firstOf(const std::vector<T>& all, std::size_t most = 3)
{
    return std::span(all).first(std::min(most, all.size()));
}

/// `text`, then what is known of the rates of `ops`, as a sentence.
Message withRates(const Message& text, const DeviceWindow& window, std::span<const Row> ops);

/// `what`, then the time and the calls that it has in the window, each for one step.
Message withTimeAndCalls(const Message& what, const DeviceWindow& window, Nanos time, std::size_t calls);

} // namespace npuscope
