#include "findings/diagnose.h"

#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/knowledge.h"
#include "findings/outline.h"
#include "findings/rules.h"

namespace npuscope {
namespace {

struct RuleEntry {
    std::string_view id;
    Outcome (*check)(const Case&);
    /// Whether it needs more of a device than its outline has.
    bool needsOps = true;
};

constexpr RuleEntry allRules[] = {
    {"runtime-error", runtimeError, false},
    {"below-target", belowTarget, false},
    {"aicpu-fallback", aiCpuFallback},
    {"host-fallback", hostFallback},
    {"input-bound", inputBound},
    {"launch-bound", launchBound},
    {"bursty-utilization", burstyUtilization},
    {"slow-rank", slowRank, false},
    {"exposed-communication", exposedCommunication},
    {"cast-overhead", castOverhead},
    {"dynamic-shape", dynamicShape},
    {"low-frequency", lowFrequency},
    {"step-time-shift", stepTimeShift, false},
    {"memory-peak", memoryPeak},
    {"overflow", lossOverflow, false},
    {"mixed-precision-inactive", mixedPrecisionInactive},
    {"precision-reduced", precisionReduced, false},
    {"warmup", warmupSteps, false},
};

std::vector<Case> casesOf(const Run& run, std::span<const FiguresPtr> devices, const LogFigures& figures)
{
    const TrainingLog* log = mainLog(run).get();
    const SideFiles& side = run.attachments.side;
    Case base{run,
              devices,
              log,
              figures,
              log ? log->framework : Framework::Unknown,
              (log && log->onAscend) || !side.empty()};
    for (const auto& monitor : run.attachments.monitors)
        base.onAscend = base.onAscend || std::ranges::any_of(monitor->devices, &MonitoredDevice::isAscend);
    if (base.framework == Framework::Unknown && side.hostNodes)
        base.framework = Framework::TensorFlow;
    std::vector<Case> cases;
    for (const FiguresPtr& device : devices) {
        Case& each = cases.emplace_back(base);
        each.window = std::make_shared<const DeviceWindow>(device);
        each.onAscend = device->device->vendor == Vendor::Ascend;
        if (const Framework framework = device->device->framework; framework != Framework::Unknown)
            each.framework = framework;
    }
    return cases.empty() ? std::vector{base} : cases;
}

Outcome recalled(const DeviceOutline& outline, std::string_view id)
{
    const auto found = outline.findings.find(id);
    return found != outline.findings.end() && found->second ? *found->second
                                                            : Outcome::nothing(found != outline.findings.end());
}

void complete(Finding& finding, std::string_view id, const Case& of)
{
    finding.id = id;
    if (!finding.adviceIsComplete)
        finding.advice = adviceFor(id, std::move(finding.advice), of.framework, of.onAscend);
    finding.adviceIsComplete = true;
    const std::optional<StepSeries> steps = of.steps();
    const Nanos whole = finding.costIsPerStep ? (steps ? *steps->times.typical : 0) : of.window->length();
    if (!finding.cost)
        return;
    const double share = shareOf(*finding.cost, whole);
    finding.severity = share >= threshold("severity.high")     ? Severity::High
                       : share >= threshold("severity.medium") ? Severity::Medium
                                                               : Severity::Low;
}

/// A symptom names the findings that explain it.
void linkSymptom(std::vector<Finding>& findings)
{
    const auto symptom = std::ranges::find(findings, "bursty-utilization", &Finding::id);
    if (symptom == findings.end())
        return;
    for (const std::string_view id : {"aicpu-fallback", "input-bound", "host-fallback", "dynamic-shape"}) {
        const auto cause = std::ranges::find(findings, id, &Finding::id);
        if (cause == findings.end() || cause->severity < Severity::Medium)
            continue;
        symptom->advice = {Message("bursty.explained-by", Message("name." + std::string(id)))};
        return;
    }
    symptom->evidence.emplace_back("bursty.cause-unknown");
}

void orderFindings(std::vector<Finding>& findings)
{
    const auto isId = [](const Finding& finding, std::string_view id) { return finding.id == id; };
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        return std::tuple(!isId(finding, "runtime-error"), !isId(finding, "below-target"),
                          -finding.cost.value_or(-1));
    });
    // Most exposed communication is then waiting for that rank.
    const auto slow = std::ranges::find(findings, "slow-rank", &Finding::id);
    if (const auto exposed = std::ranges::find(findings, "exposed-communication", &Finding::id);
        slow != findings.end() && exposed < slow)
        std::rotate(exposed, slow, slow + 1);
}

std::vector<Message> explain(const Case& of)
{
    std::vector<Message> explanations;
    if (of.log && of.log->graphRuns.runs > 0) {
        const GraphRuns& runs = of.log->graphRuns;
        const Message count = countedMessage("explain.graph-runs", static_cast<std::int64_t>(runs.runs));
        explanations.push_back(
            runs.medianLatency
                ? joined(" ", {count, Message("explain.graph-latency", asDuration(*runs.medianLatency))})
                : count);
    }
    if (const std::optional<Message> futile = whyMixedPrecisionCannotHelp(of))
        explanations.push_back(*futile);
    if (const SideFiles& side = of.run.attachments.side; fusionResultIsStale(side))
        explanations.emplace_back("explain.stale-fusion", side.fusion->path, side.switches->path);
    return explanations;
}

} // namespace

Diagnosis diagnose(const Run& run, std::span<const FiguresPtr> devices, const LogFigures& log)
{
    const std::vector<Case> cases = casesOf(run, devices, log);
    Diagnosis diagnosis{.explanations = explain(cases.front())};
    for (const auto& [id, check, needsOps] : allRules) {
        std::optional<Finding> worst;
        bool checked = false;
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const DeviceOutline* outline =
                needsOps && !devices.empty() ? devices[index]->device->outline.get() : nullptr;
            Outcome outcome = outline ? recalled(*outline, id) : check(cases[index]);
            checked = checked || outcome.checked;
            if (!outcome.finding || (worst && outcome.finding->cost <= worst->cost))
                continue;
            worst = std::move(outcome.finding);
            worst->device = index;
            complete(*worst, id, cases[index]);
        }
        if (worst && devices.size() > 1 && (!worst->ops.empty() || worst->range))
            worst->evidence.emplace_back("finding.on-device", placeOf(*devices[worst->device]->device.device));
        if (worst)
            diagnosis.findings.push_back(std::move(*worst));
        else if (!checked)
            diagnosis.notChecked.push_back({std::string(id), Message("needs." + std::string(id))});
    }
    linkSymptom(diagnosis.findings);
    orderFindings(diagnosis.findings);
    return diagnosis;
}

std::map<std::string, std::optional<Finding>, std::less<>> checkOpRules(const Run& run,
                                                                        const FiguresPtr& device)
{
    const LogFigures log = analyseMainLog(run);
    const Case of = casesOf(run, {&device, 1}, log).front();
    std::map<std::string, std::optional<Finding>, std::less<>> findings;
    for (const auto& [id, check, needsOps] : allRules) {
        Outcome outcome = needsOps ? check(of) : Outcome::nothing(false);
        if (outcome.finding) {
            complete(*outcome.finding, id, of);
            // Enough to lead to.
            outcome.finding->ops.resize(std::min<std::size_t>(outcome.finding->ops.size(), 10'000));
            outcome.finding->ops.shrink_to_fit();
        }
        if (outcome.checked)
            findings.emplace(id, std::move(outcome.finding));
    }
    return findings;
}

LogFigures analyseMainLog(const Run& run)
{
    const std::shared_ptr<const TrainingLog> log = mainLog(run);
    return log ? analyseLog(*log, run.options) : LogFigures();
}

} // namespace npuscope
