#include "base/statistics.h"
#include "base/strings.h"
#include "findings/knowledge.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

struct AiCpuType {
    std::string_view name;
    Tally tally;
    Row longest = 0;
    Nanos longestTime = 0;
    std::vector<Row> ops{};
};

/// Leaves out what runs on the AI CPU by design: input, collectives, transfers, schedulers and hidden dropout
/// masks.
std::vector<AiCpuType> aiCpuTypes(const DeviceWindow& window, std::vector<Row>& rows)
{
    const OpTable& ops = window.ops();
    const Activity& activity = window.figures().activity;

    auto isInput = namesWith(NameTrait::InputOp, window.device().capture->strings);
    auto isHidden = namesWith(NameTrait::HiddenOp, window.device().capture->strings);
    auto isTransfer = namesWith(NameTrait::TransferOp, window.device().capture->strings);
    std::map<std::string_view, AiCpuType> types;
    for (const Row row : window.select([&](Row each) { return ops.unit[each] == Unit::AiCpu; })) {
        const std::string_view name = window.device().text(ops.type[row]);
        const bool timed = ops.isTimed(row);
        const bool isByDesign = timed ? activity.partOf(row) != Part::AiCpu : isInput(ops.type[row]);
        if (isByDesign || window.isCollective(row) || isTransfer(ops.type[row]))
            continue;
        Nanos hidden = 0;
        if (isHidden(ops.type[row]))
            hidden = timed ? activity.core().within(ops.range(row)) : ops.duration[row];
        AiCpuType& type = types.try_emplace(name, AiCpuType{name}).first->second;
        type.tally.add(ops, row);
        type.tally.time -= hidden;
        if (const Nanos ofCall = (ops.duration[row] - hidden) / ops.callsOf(row); ofCall >= type.longestTime) {
            type.longest = row;
            type.longestTime = ofCall;
        }
        type.ops.push_back(row);
        rows.push_back(row);
    }
    std::vector<AiCpuType> sorted;
    for (const auto& [name, type] : types) {
        if (type.tally.time > 0)
            sorted.push_back(type);
    }
    std::ranges::stable_sort(sorted, std::greater(), [](const AiCpuType& type) { return type.tally.time; });
    return sorted;
}

/// What the side files say of the passes that would have moved these ops; empty if nothing.
Message fusionEvidence(const SideFiles& side, const std::vector<std::string>& passes)
{
    std::vector<std::string> off;
    std::vector<std::string> idle;
    for (const std::string& pass : passes) {
        if (side.switches && !side.switches->allows(pass))
            off.push_back(pass);
        else if (side.fusion && !fusionResultIsStale(side) &&
                 !(side.fusion->graphEffects.contains(pass) && side.fusion->graphEffects.at(pass) > 0))
            idle.push_back(pass);
    }
    if (!off.empty())
        return Message("fallback.switched-off", side.switches->path, listOf(off));
    return idle.empty() ? Message() : Message("fallback.no-effect", side.fusion->path, listOf(idle));
}

void explainFallback(Finding& finding, const OpEvidence& evidence, const DeviceWindow& window,
                     std::span<const AiCpuType> types)
{
    const DeviceRef& device = window.device();
    const bool graphMode = evidence.framework != Framework::PyTorch && !window.ops().frameworkOp.recorded();
    std::vector<std::string> passes;
    std::map<std::string, std::vector<std::string>> typesOfSign;
    for (const AiCpuType& type : types.first(std::min(mostListed, types.size()))) {
        const std::string inputs(device.text(window.ops().inputs[type.longest].types));
        const FallbackCause cause = causeOfFallback(
            type.name, inputs + ";" + std::string(device.text(window.ops().outputs[type.longest].types)),
            graphMode);
        finding.evidence.push_back(
            Message("fallback.type", type.name, window.describe(type.tally.time),
                    window.describeCalls(type.tally.count),
                    inputs.empty() ? Message("fallback.no-data-types") : asText(replaced(inputs, ";", ", ")),
                    cause.reason));
        if (!cause.pass.empty()) {
            typesOfSign["fusion-pass"].emplace_back(type.name);
            if (std::ranges::find(passes, cause.pass) == passes.end())
                passes.push_back(cause.pass);
        }
        if (!cause.sign.empty() && !nameHas(NameTrait::UnnamedOp, type.name))
            typesOfSign[cause.sign].emplace_back(type.name);
    }
    if (const Message fusion = fusionEvidence(evidence.context.side, passes); !fusion.empty())
        finding.evidence.insert(finding.evidence.begin(), fusion);
    for (const auto& [name, ofSign] : typesOfSign) {
        Sign& sign = finding.see(name) = {.subject = listOf(ofSign)};
        if (name == "fusion-pass") {
            sign = signOfPasses(passes);
            sign.because = Message("because.fusion-pass", listOf(ofSign));
        }
        for (const AiCpuType& type : types) {
            if (std::ranges::count(ofSign, type.name) > 0)
                sign.ops.insert(sign.ops.end(), type.ops.begin(), type.ops.end());
        }
        std::ranges::sort(sign.ops);
    }
}

Nanos summedTime(std::span<const AiCpuType> types)
{
    return std::accumulate(types.begin(), types.end(), Nanos{0},
                           [](Nanos sum, const AiCpuType& type) { return sum + type.tally.time; });
}

/// The time that AI CPU ops add to a step. It is the step's AI CPU part, unless a collective runs on the AI CPU
/// too.
Nanos exposedOnAiCpu(const DeviceWindow& window)
{
    const auto isCollectiveThere = [&](Row row) {
        return window.isCollective(row) && window.ops().unit[row] == Unit::AiCpu;
    };
    if (std::ranges::none_of(window.rows(), isCollectiveThere))
        return window.parts()[Part::AiCpu];
    std::vector<Row> rows;
    aiCpuTypes(window, rows);
    return window.perStep(window.exposed(rows));
}

Outcome fallbackInProfile(const OpEvidence& evidence)
{
    std::vector<Row> steadyRows;
    const std::vector<AiCpuType> steady = aiCpuTypes(evidence.window, steadyRows);
    const auto isLong = [](const AiCpuType& type) {
        return static_cast<double>(type.longestTime) > threshold("aicpu-fallback.op_ns");
    };
    if (std::ranges::none_of(steady, isLong) ||
        shareOf(summedTime(steady), evidence.window.opTime()) < threshold("aicpu-fallback.share"))
        return Outcome::fineIf(evidence.window.opTime() > 0);

    return evidence.costing(exposedOnAiCpu, [&](const DeviceWindow& window, Nanos) {
        std::vector<Row> rows;
        const std::vector<AiCpuType> types = aiCpuTypes(window, rows);
        const Nanos sum = summedTime(types);
        // Without the cores' ops, any op would be all of the time.
        const bool hasCoreOps =
            std::ranges::any_of(window.rows(), [&](Row row) { return isCore(window.ops().unit[row]); });
        Message time = window.describe(sum);
        if (hasCoreOps)
            time = Message("fallback.time-and-share", time, window.describeShareOfOpTime(sum));
        Finding finding{.title = countedMessage("fallback.title", std::ssize(types), time),
                        .severity = Severity::Medium,
                        .ops = steadyRows,
                        .budgetLine = BudgetLine::AiCpu};
        explainFallback(finding, evidence, window, types);
        if (std::ranges::any_of(types,
                                [](const AiCpuType& type) { return nameHas(NameTrait::UnnamedOp, type.name); }))
            finding.evidence.emplace_back("fallback.unnamed");
        return finding;
    });
}

Outcome aiCpuFallback(const Evidence& evidence)
{

    const std::vector<const LogMessage*> messages = evidence.messages(MessageKind::AiCpuFallback);
    if (evidence.ofOps.finding || messages.empty())
        return evidence.ofOps;
    Finding finding{.title = Message("fallback.logged", listOf(opsNamedIn(messages))),
                    .severity = Severity::Medium,
                    .line = messages.front()->firstLine};
    std::map<std::string, std::vector<std::string>> typesOfSign;
    for (const LogMessage* message : firstOf(messages, mostListed)) {
        finding.evidence.push_back(quote(*message));
        std::string types;
        for (const std::string_view type :
             {"int8", "int16", "int32", "int64", "float64", "complex64", "complex128"}) {
            if (containsNoCase(message->text, type))
                types.append(type).push_back(';');
        }
        if (const FallbackCause cause = causeOfFallback(message->op, types, false); !cause.sign.empty())
            typesOfSign[cause.sign].push_back(message->op);
    }
    for (const auto& [name, ofSign] : typesOfSign)
        finding.see(name).subject = listOf(ofSign);
    return finding;
}

} // namespace

extern const Rule aiCpuFallbackRule{
    .id = "aicpu-fallback", .checkOps = fallbackInProfile, .checkRun = aiCpuFallback, .needsCauses = false};

} // namespace npuscope
