#include "findings/remedies.h"

#include "base/embedded.h"
#include "base/strings.h"
#include "findings/device_window.h"
#include "ops/names.h"

#include <nlohmann/json.hpp>

#include <cassert>

namespace npuscope {

namespace {

/// A row of the table of remedies.
struct RemedyRow {
    std::string id;
    std::string finding;
    std::string text;
    std::string framework;
    std::string device;
    std::vector<std::string> needs;
    std::vector<std::string> unless;
    std::string code;
    std::string alters;
    nlohmann::json change;
};

const std::vector<RemedyRow>& remedyRows()
{
    static const std::vector<RemedyRow> rows = [] {
        const nlohmann::json table = nlohmann::json::parse(embedded::remedies);
        std::vector<RemedyRow> read;
        for (const nlohmann::json& row : table.at("remedies")) {
            const std::string id = row.at("id");
            const auto names = [&](const char* key) { return row.value(key, std::vector<std::string>()); };
            read.push_back({id, row.at("finding"), row.value("text", id), row.value("framework", ""),
                            row.value("device", ""), names("needs"), names("unless"), row.value("code", ""),
                            row.value("alters", ""), row.value("change", nlohmann::json())});
        }
        return read;
    }();
    return rows;
}

/// Whether a fact of the run is known to hold, by its name in the table.
bool holds(const RunFacts& facts, std::string_view name)
{
    const std::pair<std::string_view, bool> known[] = {{"training", facts.trains == true},
                                                       {"inference", facts.trains == false},
                                                       {"optimizer", facts.hasOptimizer == true},
                                                       {"serving", facts.serves == true},
                                                       {"graph-launches", facts.launchesGraphs == true},
                                                       {"compiled", facts.isCompiled == true},
                                                       {"bfloat16", facts.usesBFloat16 == true},
                                                       {"no-stacks", facts.hasStacks == false},
                                                       {"kernel-test", facts.isKernelTest == true},
                                                       {"pipeline", facts.isPipelineStage == true},
                                                       {"launch-blocking", facts.blocksLaunches == true}};
    return std::ranges::count(known, std::pair(name, true)) > 0;
}

/// There is no effect if the row has none, or if it leaves a factor to a sign that has none.
std::optional<Effect> effectOf(const RemedyRow& row, const Sign& sign)
{
    if (row.change.is_null())
        return std::nullopt;
    Effect effect{.dropsSyncs = row.change.contains("syncs")};
    for (const auto& [key, factor] : {std::pair("ops", &effect.ops),
                                      {"their_calls", &effect.theirCalls},
                                      {"calls", &effect.calls},
                                      {"host", &effect.host},
                                      {"loader", &effect.loader},
                                      {"waits", &effect.waits},
                                      {"balance", &effect.balance}}) {
        if (!row.change.contains(key))
            continue;
        *factor = row.change[key].is_number() ? std::optional(row.change[key].get<double>()) : sign.factor;
        if (!*factor)
            return std::nullopt;
    }
    return effect;
}

Remedy remedyOfRow(const RemedyRow& row, const Finding& finding)
{
    const auto signOf = [&](const std::string& name) -> const Sign& {
        static const Sign none;
        const auto found = finding.seen.find(name);
        return found == finding.seen.end() ? none : found->second;
    };
    Remedy remedy{.id = row.id, .sign = row.needs.empty() ? "" : row.needs.front()};
    const Sign& sign = signOf(remedy.sign);
    remedy.text = Message("remedy." + row.text, sign.subject);
    remedy.code = replaced(row.code, "{0}", sign.code);
    remedy.effect = effectOf(row, sign);
    std::vector<Message> reasons;
    reasons.reserve(row.needs.size() + 1);
    for (const std::string& name : row.needs)
        reasons.push_back(signOf(name).because.empty() ? Message("fact." + name) : signOf(name).because);
    // A fact of the run is no reason by itself.
    if (!finding.seen.contains(remedy.sign))
        reasons.insert(reasons.begin(), Message("finding.sentence", finding.title));
    remedy.because = reasons.size() == 1 ? reasons.front() : joined(" ", reasons);
    if (!row.alters.empty())
        remedy.sideEffect = row.alters == "batch" ? SideEffect::Batch : SideEffect::Numerics;
    return remedy;
}

} // namespace

RunFacts establishFacts(const DeviceFigures& figures)
{
    constexpr Row mostOps = 100'000;
    const DeviceRef& device = figures.device;
    const OpTable& ops = device->ops;
    if (!figures.has(Capability::ComputeOps) || ops.empty())
        return {};
    const Row first = figures.perStep ? ops.firstFrom(figures.typicalRanges.front().start) : 0;
    const Row last =
        figures.perStep ? ops.firstFrom(figures.typicalRanges.front().end) : static_cast<Row>(ops.size());
    std::vector<Row> rows(std::min(last - first, mostOps));
    std::iota(rows.begin(), rows.end(), first);

    const auto isBFloat16 = [&](Row row) {
        const TensorDictionary& tensors = device.capture->tensors;
        return tensors.firstType(ops.inputs[row]) == ElementType::BFloat16 ||
               tensors.firstType(ops.frameworkInputs(row)) == ElementType::BFloat16;
    };
    auto launchesGraph = namesWith(NameTrait::GraphLaunch, device.capture->strings);
    const auto isOfGraph = [&](Row row) {
        const SliceRef call = ops.senderOf(row);
        return call && launchesGraph(device.capture->nameOf(call));
    };
    RunFacts facts{.hasOptimizer = showsKind(figures, rows, NameTrait::Optimizer, SliceRole::Optimizer),
                   .serves = figures.steps.kind != StepKind::Plain,
                   .isKernelTest = figures.types.size() <= mostTypesOfKernelTest,
                   .isPipelineStage = device->stage.has_value(),
                   .blocksLaunches = device.capture->blocksLaunches};
    if (*facts.hasOptimizer || showsKind(figures, rows, NameTrait::Backward, SliceRole::Backward))
        facts.trains = true;
    // The names of a GPU's kernels need not tell a backward pass.
    else if (device->vendor == Vendor::Ascend || ops.frameworkOp.recorded() || *facts.serves)
        facts.trains = false;
    if (ops.inputs.recorded() || ops.frameworkInputTypes.recorded())
        facts.usesBFloat16 = std::ranges::any_of(rows, isBFloat16);
    if (ops.launch.recorded()) {
        facts.launchesGraphs = std::ranges::count_if(rows, isOfGraph) * 2 > std::ssize(rows);
        facts.isCompiled =
            !figures.compiledRegions.empty() || std::ranges::any_of(figures.types, [](const TypeTally& type) {
                return nameHas(NameTrait::CompiledCode, type.type);
            });
        facts.hasStacks = figures.host.has(SliceRole::Frame) || device.capture->recordsStacks == true;
    }
    return facts;
}

std::vector<Remedy> remediesFor(const Finding& finding, const RunFacts& facts, Framework framework,
                                bool onAscend)
{
    constexpr std::size_t mostFromTable = 3;
    constexpr std::array<std::string_view, 5> frameworks{"", "TensorFlow", "PyTorch", "MindSpore", "Paddle"};
    const std::string_view ownFramework = frameworks[static_cast<std::size_t>(framework)];
    const auto wasSeen = [&](const std::string& name) {
        return finding.seen.contains(name) || holds(facts, name);
    };
    const auto applies = [&](const RemedyRow& row) {
        // Few runs of an unknown framework are Paddle's.
        const bool mayBeOfFramework =
            ownFramework.empty() ? row.framework != "Paddle" : row.framework == ownFramework;
        return row.finding == finding.id && (row.framework.empty() || mayBeOfFramework) &&
               (row.device.empty() || (row.device == "ascend") == onAscend) &&
               std::ranges::all_of(row.needs, wasSeen) && std::ranges::none_of(row.unless, wasSeen);
    };

    std::vector<Remedy> remedies;
    remedies.reserve(finding.advice.size());
    for (const Message& advice : finding.advice)
        remedies.push_back({replaced(advice.id, ".", "-"), advice, Message("finding.sentence", finding.title)});
    if (finding.adviceIsComplete)
        return remedies;
    for (const RemedyRow& row : remedyRows()) {
        if (!applies(row))
            continue;
        Remedy remedy = remedyOfRow(row, finding);
        const bool isGuess = ownFramework.empty() && !row.framework.empty();
        if (isGuess && remedy.code.empty())
            remedy.text = Message("finding.for-framework", row.framework, remedy.text);
        else if (isGuess)
            remedy.code = "# " + row.framework + "\n" + remedy.code;
        const auto same = std::ranges::find(remedies, remedy.id, &Remedy::id);
        if (same == remedies.end() && remedies.size() < mostFromTable)
            remedies.push_back(std::move(remedy));
        else if (same != remedies.end() && isGuess && same->text == remedy.text &&
                 !contains(same->code, "# " + row.framework))
            same->code += (same->code.empty() ? "" : "\n") + remedy.code;
    }
    return remedies;
}

Message remedyForSign(std::string_view findingId, std::string_view sign)
{
    const auto row = std::ranges::find_if(remedyRows(), [&](const RemedyRow& each) {
        return each.finding == findingId && !each.needs.empty() && each.needs.front() == sign;
    });
    assert(row != remedyRows().end());
    return Message("remedy." + row->text);
}

} // namespace npuscope
