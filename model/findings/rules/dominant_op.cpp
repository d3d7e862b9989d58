#include "base/number_map.h"
#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "layers/call_paths.h"
#include "ops/thresholds.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

/// Ops outside the matrix families that have one thing in common.
struct DominantGroup {
    std::vector<Row> ops;
    Nanos time = 0;
    /// The shape of the ops' largest tensor, if that is all that they share.
    std::vector<std::int64_t> largestSizes{};
};

std::vector<std::int64_t> largestTensorOf(const DeviceRef& device, Row row)
{
    const OpTable& ops = device->ops;
    std::vector<std::int64_t> largest;
    double mostElements = 1;
    const TensorList inputs =
        ops.inputs[row].shapes != StringId::None ? ops.inputs[row] : ops.frameworkInputs(row);
    for (const TensorList list : {inputs, ops.outputs[row]}) {
        for (const Tensor& tensor : device.capture->tensors.tensorsOf({list.shapes})) {
            const double elements = std::accumulate(
                tensor.sizes.begin(), tensor.sizes.end(), 1.0,
                [](double product, std::int64_t size) { return product * static_cast<double>(size); });
            if (elements > mostElements) {
                mostElements = elements;
                largest = tensor.sizes;
            }
        }
    }
    // A batch of one is written or left out as each op pleases.
    std::erase(largest, 1);
    return largest;
}

std::vector<Row> unionOfRows(std::span<const Row> some, std::span<const Row> others)
{
    std::vector<Row> both;
    std::ranges::set_union(some, others, std::back_inserter(both));
    return both;
}

/// Ops are alike if they are of one node in a graph, else of one type and shapes.
std::size_t likenessOf(const DeviceWindow& window, Row row, bool byNode)
{
    if (byNode)
        return indexOf(window.ops().name[row]);
    return indexOf(window.figures().labelOf(row)) << 32 | indexOf(window.ops().shapes(row));
}

/// Groups the ops that are alike, but for those of `taken`.
std::vector<DominantGroup> groupAlikeVectorOps(const DeviceWindow& window, std::span<const Row> taken)
{
    const OpTable& ops = window.ops();
    const bool byNode = namesAreNodes(window.device());
    std::vector<DominantGroup> groups;
    NumberMap<std::size_t> known;
    for (const Row row : window.rows()) {
        if (!window.figures().computesOnCore(row) || isMatrixFamily(window.figures().families[row]) ||
            (!byNode && ops.shapes(row) == StringId::None && !ops.holdsTotals()) ||
            std::ranges::binary_search(taken, row))
            continue;
        const auto [entry, isNew] = known.try_emplace(likenessOf(window, row, byNode), groups.size());
        if (isNew)
            groups.emplace_back();
        groups[entry->second].ops.push_back(row);
        groups[entry->second].time += ops.duration[row];
    }
    return groups;
}

/// The groups that take `least` or more alone. The others may still do so together with those of the same
/// largest tensor.
std::vector<DominantGroup> findDominantGroups(const DeviceWindow& window, std::vector<DominantGroup> alike,
                                              double least)
{
    std::vector<DominantGroup> found;
    std::map<std::vector<std::int64_t>, DominantGroup> bySizes;
    for (DominantGroup& group : alike) {
        if (static_cast<double>(group.time) >= least) {
            found.push_back(std::move(group));
            continue;
        }
        const std::vector<std::int64_t> sizes = largestTensorOf(window.device(), group.ops.front());
        DominantGroup& merged = bySizes.try_emplace(sizes, DominantGroup{.largestSizes = sizes}).first->second;
        merged.ops.insert(merged.ops.end(), group.ops.begin(), group.ops.end());
        merged.time += group.time;
    }
    for (auto& [sizes, group] : bySizes) {
        if (sizes.empty() || static_cast<double>(group.time) < least)
            continue;
        std::ranges::sort(group.ops);
        found.push_back(std::move(group));
    }
    std::ranges::stable_sort(found, std::greater(), &DominantGroup::time);
    return found;
}

/// Adds the group's evidence to `finding`. Returns the group's op type or, for several types, their sizes in
/// brackets.
std::string describeDominantGroup(Finding& finding, const DeviceWindow& window, const DominantGroup& group)
{
    const DeviceRef& device = window.device();
    const std::vector<OpsByLabel> types = groupByLabel(window, group.ops);
    const Row first = types.front().ops.front();
    const std::string label = DeviceWindow::shownName(types.front().label);
    const bool isOneType = group.largestSizes.empty() || types.size() == 1;
    const std::string sizes = group.largestSizes.empty()
                                  ? std::string(device.text(device->ops.shapes(first)))
                                  : fmt::format("{}", fmt::join(group.largestSizes, ","));
    Message what;
    if (sizes.empty())
        what = asText(label);
    else if (isOneType)
        what = Message("finding.op-on", label, elided(sizes, 80));
    else
        what = Message("dominant.each", sizes);
    what = withUsualPlace(what, window.figures(), group.ops);
    what = withTimeAndCalls(what, window, group.time, device->ops.callsOf(group.ops));
    finding.evidence.push_back(withRates(what, window, group.ops));
    std::vector<Message> largest;
    for (const OpsByLabel& type : firstOf(types))
        largest.emplace_back("text.with-aside", elided(type.label, 60), asDuration(window.perStep(type.time)));
    if (!isOneType)
        finding.evidence.emplace_back("dominant.largest", listOf(largest));

    Nanos inLookups = 0;
    for (const OpsByLabel& type : types) {
        if (nameHas(NameTrait::TableLookup, type.label))
            inLookups += type.time;
    }
    const std::vector<std::int64_t> tensor = largestTensorOf(device, first);
    const bool isOfLoss = std::ranges::any_of(
        types, [](const OpsByLabel& type) { return nameHas(NameTrait::LossOp, type.label); });
    const std::string name = isOneType ? label : "[" + sizes + "]";
    const auto see = [&](const std::string& key, const Message& because) {
        Sign& sign = finding.see(key);
        if (sign.subject.empty())
            sign = {because, isOneType ? asText(name) : Message("dominant.ops-on", name)};
        sign.ops = unionOfRows(sign.ops, group.ops);
    };
    if (isOfLoss && !tensor.empty() &&
        static_cast<double>(tensor.back()) >= threshold("dominant-op.vocabulary"))
        see("vocabulary", Message("because.vocabulary", asCount(tensor.back()), window.describe(group.time)));
    else if (inLookups * 2 > group.time)
        see("table", {});
    else if (!isOneType)
        see("many-passes", {});
    const TensorList inputs = device->ops.inputs[first].types != StringId::None
                                  ? device->ops.inputs[first]
                                  : device->ops.frameworkInputs(first);
    if (device.capture->tensors.firstType(inputs) == ElementType::Float32 && inLookups * 2 <= group.time)
        see("float32", {});
    return name;
}

/// Attention that is written out is a softmax on square matrices, between two batched matmuls. Returns the ops
/// from each such matmul to the next.
DominantGroup findUnfusedAttention(const DeviceWindow& window)
{
    constexpr Row farthestMatmul = 8;
    constexpr std::int64_t shortestSequence = 16;
    const OpTable& ops = window.ops();
    auto isSoftmax = namesWith(NameTrait::SoftmaxOp, window.device().capture->strings);
    const auto isMatmul = [&](Row row) { return window.figures().families[row] == Family::MatMul; };
    DominantGroup found;
    for (const Row row : window.rows()) {
        if (window.figures().families[row] != Family::Reduce || !isSoftmax(window.figures().labelOf(row)) ||
            (!found.ops.empty() && row <= found.ops.back()))
            continue;
        const std::vector<std::int64_t> sizes = largestTensorOf(window.device(), row);
        if (sizes.size() < 3 || sizes.back() != sizes[sizes.size() - 2] || sizes.back() < shortestSequence)
            continue;
        Row first = row;
        Row last = row;
        while (first > 0 && row - first < farthestMatmul && !isMatmul(first))
            --first;
        while (last + 1 < ops.size() && last - row < farthestMatmul && !isMatmul(last))
            ++last;
        if (!isMatmul(first) || !isMatmul(last) || (!found.ops.empty() && first <= found.ops.back()))
            continue;
        for (Row each = first; each <= last; ++each) {
            if (window.figures().computesOnCore(each))
                found.ops.push_back(each);
        }
        found.largestSizes = sizes;
    }
    found.time = window.sum(found.ops);
    return found;
}

/// Casts, changes of layout and look-ups in tables have findings of their own.
std::vector<Row> opsThatMoveData(const DeviceWindow& window)
{
    PerString hasOwnFinding(window.device().capture->strings, [](std::string_view type) {
        return nameHas(NameTrait::CastOp, type) || nameHas(NameTrait::LayoutOp, type) ||
               nameHas(NameTrait::TableLookup, type);
    });
    return window.select([&](Row row) {
        return window.figures().families[row] == Family::DataMovement && window.figures().computesOnCore(row) &&
               !hasOwnFinding(window.ops().type[row]);
    });
}

/// Adds the ops that only move data, if they are a large part of the time. Returns the largest type.
std::optional<std::string> addDataMovement(Finding& finding, const DeviceWindow& window, Nanos whole)
{
    const std::vector<Row> moving = opsThatMoveData(window);
    if (moving.empty() || shareOf(window.sum(moving), whole) < largeShare)
        return std::nullopt;
    const std::vector<OpsByLabel> types = groupByLabel(window, moving);
    std::vector<Message> largest;
    for (const OpsByLabel& type : firstOf(types))
        largest.emplace_back("text.with-aside", DeviceWindow::shownName(type.label),
                             asDuration(window.perStep(type.time)));
    finding.evidence.emplace_back("movement.evidence", window.describe(window.sum(moving)), listOf(largest));
    std::string name = DeviceWindow::shownName(types.front().label);
    finding.see("data-movement") = {finding.evidence.back(), asText(name)};
    std::vector<Row> slicing = moving;
    auto isSlicing = namesWith(NameTrait::SlicingOp, window.device().capture->strings);
    std::erase_if(slicing, [&](Row row) { return !isSlicing(window.figures().labelOf(row)); });
    if (shareOf(window.sum(slicing), whole) >= largeShare)
        finding.see("slices") = {
            .because = finding.evidence.back(), .subject = asText(name), .ops = std::move(slicing)};
    finding.ops = unionOfRows(finding.ops, moving);
    return name;
}

Outcome dominantOp(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    if (!window.hasEnoughOps() || window.coreOpTime() == 0)
        return Outcome::notChecked();
    Nanos whole = window.length() > 0 ? window.length() : window.sum(window.rows());
    if (window.figures().has(Capability::StepTable))
        whole =
            std::max(whole, window.figures().steps.typical.value_or(0) * std::ssize(window.device()->steps));
    Finding finding{.costIsPerStep = window.figures().perStep, .budgetLine = BudgetLine::OtherCompute};
    std::vector<Message> names;
    const auto addName = [](std::vector<Message>& list, const Message& name) {
        if (std::ranges::find(list, name) == list.end())
            list.push_back(name);
    };

    if (const DominantGroup attention = findUnfusedAttention(window);
        shareOf(attention.time, whole) >= largeShare) {
        finding.evidence.emplace_back("attention.unfused",
                                      fmt::format("{}", fmt::join(attention.largestSizes, ",")),
                                      window.describe(attention.time));
        finding.see("unfused-attention") = {.because = finding.evidence.back(), .ops = attention.ops};
        finding.ops = attention.ops;
        names.emplace_back("attention.name");
    }
    std::vector<DominantGroup> alike;
    if (window.hasTimeline() || window.ops().holdsTotals())
        alike = groupAlikeVectorOps(window, finding.ops);
    const bool hadEvidence = !alike.empty();
    std::vector<Message> shapes;
    for (const DominantGroup& group : findDominantGroups(
             window, std::move(alike),
             std::max(threshold("dominant-op.compute_share") * static_cast<double>(window.coreOpTime()),
                      threshold("dominant-op.step_share") * static_cast<double>(whole)))) {
        const std::string name = describeDominantGroup(finding, window, group);
        addName(name.starts_with('[') ? shapes : names, asText(name));
        finding.ops = unionOfRows(finding.ops, group.ops);
    }
    if (!shapes.empty())
        names.emplace_back("dominant.ops-on", listOf(shapes));
    if (const std::optional<std::string> largest = addDataMovement(finding, window, whole)) {
        std::erase(names, asText(*largest));
        addName(names, Message("movement.name", *largest));
    }
    if (names.empty())
        return Outcome::fineIf(hadEvidence);
    finding.cost = window.perStep(window.sum(finding.ops));
    finding.title = Message("dominant.title", asShare(shareOf(window.sum(finding.ops), window.coreOpTime()), 0),
                            listOf(names));
    return finding;
}

} // namespace

extern const Rule dominantOpRule{.id = "dominant-op", .checkOps = dominantOp};

} // namespace npuscope
