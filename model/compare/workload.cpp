#include "compare/workload.h"

#include "compare/time_split.h"
#include "ops/names.h"

#include <map>
#include <set>

namespace npuscope {
namespace {

/// What one side's window shows of its work.
class Workload {
public:
    explicit Workload(const CompareWindow& window)
        : m_figures(*window.figures), m_device(m_figures.device), m_ops(m_device->ops)
    {
        // Steps repeat each other, so one is enough.
        CompareWindow first = window;
        first.ranges.resize(std::min<std::size_t>(1, first.ranges.size()));
        forEachRange(first,
                     [this](TimeRange, std::span<const Row> rows) { m_rows.assign(rows.begin(), rows.end()); });
        m_isStep = window.kind != WindowKind::Range;
        if (m_isStep)
            m_collectives = window.figures->units[indexOf(Unit::Communication)].count > 0;
        else
            m_collectives =
                std::ranges::any_of(m_rows, [this](Row row) { return m_ops.unit[row] == Unit::Communication; });
    }

    /// The leading size of the first op whose input has a fixed layout, such as a convolution.
    std::optional<std::int64_t> batch() const
    {
        const StringPool& strings = m_device.capture->strings;
        const TensorDictionary& tensors = m_device.capture->tensors;
        auto isBatched = namesWith(NameTrait::BatchedCall, strings);
        auto isBackward = namesWith(NameTrait::Backward, strings);
        for (const Row row : m_rows) {
            const StringId call = m_ops.frameworkOp[row];
            if (isBatched(call) && !isBackward(call))
                return leadingSize(tensors.tensorsOf(m_ops.frameworkInputs(row)));
            if (call != StringId::None || m_figures.families[row] != Family::Conv ||
                isBackward(m_ops.type[row]))
                continue;
            const std::vector<Tensor> inputs = tensors.tensorsOf(m_ops.inputs[row]);
            if (inputs.empty() || (inputs.front().layout != Layout::BlockedFilter &&
                                   inputs.front().layout != Layout::BlockedMatrix))
                return leadingSize(inputs);
        }
        return std::nullopt;
    }

    /// The rows that the first linear layer or embedding works on. Their inputs may have the sequence or the
    /// batch first, so only the product of the two is known.
    std::optional<std::int64_t> inputRows() const
    {
        auto isLinear = namesWith(NameTrait::LinearCall, m_device.capture->strings);
        auto isEmbedding = namesWith(NameTrait::EmbeddingCall, m_device.capture->strings);
        for (const Row row : m_rows) {
            const StringId call = m_ops.frameworkOp[row];
            if (!isLinear(call) && !isEmbedding(call))
                continue;
            const std::vector<Tensor> inputs = m_device.capture->tensors.tensorsOf(m_ops.frameworkInputs(row));
            if (isEmbedding(call) && inputs.size() > 1)
                return productOfSizes(inputs[1].sizes);
            if (isLinear(call) && !inputs.empty() && !inputs[0].sizes.empty())
                return productOfSizes(std::span(inputs[0].sizes).first(inputs[0].sizes.size() - 1));
        }
        return std::nullopt;
    }

    /// For each framework op, or else each op type, its input shapes.
    std::map<std::string_view, std::set<std::string_view>> shapes(bool ofFramework) const
    {
        std::map<std::string_view, std::set<std::string_view>> found;
        for (const Row row : m_rows) {
            if (const StringId shapes = ofFramework ? m_ops.frameworkShapes[row] : m_ops.inputs[row].shapes;
                shapes != StringId::None)
                found[m_device.text(ofFramework ? m_ops.frameworkOp[row] : m_ops.type[row])].insert(
                    m_device.text(shapes));
        }
        return found;
    }

    /// The floating-point types of first inputs that hold a twentieth of the time or more.
    std::string dataTypes() const
    {
        std::map<std::string_view, Nanos> times;
        Nanos total = 0;
        for (const Row row : m_rows) {
            const bool hasOwn = m_ops.inputs[row].types != StringId::None;
            const ElementType type =
                m_device.capture->tensors.firstType(hasOwn ? m_ops.inputs[row] : m_ops.frameworkInputs(row));
            if (isFloatingPoint(type)) {
                times[keyOf(type)] += m_ops.duration[row];
                total += m_ops.duration[row];
            }
        }
        std::string text;
        for (const auto& [type, time] : times) {
            if (time * 20 >= total)
                text.append(text.empty() ? "" : ", ").append(type);
        }
        return text;
    }

    /// Kernel names alone can show that something is there, but not that it is not.
    Message has(NameTrait trait, SliceRole hostRole) const
    {
        auto named = namesWith(trait, m_device.capture->strings);
        const bool byName = m_device->vendor == Vendor::Ascend;
        const auto shows = [&](Row row) {
            return named(m_ops.type[row]) || named(m_ops.frameworkOp[row]) ||
                   (byName && named(m_ops.name[row]));
        };
        if (std::ranges::any_of(m_rows, shows) || (m_isStep && m_figures.host.has(hostRole)))
            return Message("flag.yes");
        return !m_rows.empty() && (byName || m_ops.frameworkOp.recorded()) ? Message("flag.no") : Message();
    }

    Message collectives() const
    {
        if (m_collectives && (!m_rows.empty() || !m_figures.has(Capability::Timeline)))
            return Message("flag.yes");
        // A table of totals may leave them out.
        return m_rows.empty() || !m_figures.has(Capability::SingleOps) ? Message() : Message("flag.no");
    }

private:
    static std::optional<std::int64_t> leadingSize(const std::vector<Tensor>& tensors)
    {
        if (tensors.empty() || tensors.front().sizes.empty() || tensors.front().sizes.front() < 0)
            return std::nullopt;
        return tensors.front().sizes.front();
    }

    /// There is no product without sizes, or if one is unknown, or if they are too large to be real.
    static std::optional<std::int64_t> productOfSizes(std::span<const std::int64_t> sizes)
    {
        constexpr std::int64_t largest = std::int64_t{1} << 48;
        std::int64_t product = 1;
        for (const std::int64_t size : sizes) {
            if (size < 1 || size > largest / product)
                return std::nullopt;
            product *= size;
        }
        return sizes.empty() ? std::nullopt : std::optional(product);
    }

    const DeviceFigures& m_figures;
    const DeviceRef& m_device;
    const OpTable& m_ops;
    std::vector<Row> m_rows;
    bool m_collectives = false;
    bool m_isStep = false;
};

/// Counts of tokens change a little from step to step.
bool differByOverTenth(std::optional<std::int64_t> base, std::optional<std::int64_t> other)
{
    const auto [fewer, more] = std::minmax({base.value_or(0), other.value_or(0)});
    return more - fewer > fewer / 10;
}

/// Both sides are measured in the same way: by the batch itself if both show it, else by their rows.
Trait batchTrait(const Workload& base, const Workload& other)
{
    const std::optional<std::int64_t> ours = base.batch();
    const std::optional<std::int64_t> theirs = other.batch();
    const auto samples = [](std::optional<std::int64_t> count) {
        return count ? asText(std::to_string(*count)) : Message();
    };
    if (ours && theirs)
        return {"batch", samples(ours), samples(theirs), true};
    const std::optional<std::int64_t> ourRows = base.inputRows();
    const std::optional<std::int64_t> theirRows = other.inputRows();
    if ((ours || theirs) && !(ourRows && theirRows))
        return {"batch", samples(ours), samples(theirs), true};
    const auto rows = [](std::optional<std::int64_t> count) {
        return count ? countedMessage("trait.rows", *count) : Message();
    };
    return {"batch", rows(ourRows), rows(theirRows), differByOverTenth(ourRows, theirRows)};
}

/// Names the first op that both sides ran with different shapes. If there is none, it tells how many ops agree.
Trait shapeTrait(const Workload& base, const Workload& other)
{
    for (const bool ofFramework : {true, false}) {
        const auto ours = base.shapes(ofFramework);
        const auto theirs = other.shapes(ofFramework);
        std::int64_t agreeing = 0;
        for (const auto& [name, shapes] : ours) {
            const auto twin = theirs.find(name);
            if (twin == theirs.end())
                continue;
            // One side may fuse a call away, so only sets with nothing in common are a difference.
            if (std::ranges::none_of(shapes,
                                     [&](std::string_view shape) { return twin->second.contains(shape); })) {
                const auto spell = [&, op = std::string(name)](std::string_view shape) {
                    return asText(op + " [" + std::string(shape) + "]");
                };
                return {"shapes", spell(*shapes.begin()), spell(*twin->second.begin())};
            }
            ++agreeing;
        }
        if (agreeing > 0)
            return {"shapes", countedMessage("trait.shapes-agree", agreeing),
                    countedMessage("trait.shapes-agree", agreeing)};
    }
    const auto recorded = [](const Workload& side) {
        return side.shapes(true).empty() && side.shapes(false).empty() ? Message() : Message("trait.recorded");
    };
    const Trait trait{"shapes", recorded(base), recorded(other)};
    return trait.state() == Trait::State::Same ? Trait{"shapes"} : trait;
}

} // namespace

std::vector<Trait> compareTraits(const CompareWindow& base, const CompareWindow& other)
{
    const Workload ours(base);
    const Workload theirs(other);
    const Capture& first = *base.figures->device.capture;
    const Capture& second = *other.figures->device.capture;
    const auto number = [](std::optional<int> value) {
        return value ? asText(std::to_string(*value)) : Message();
    };
    const auto flag = [](std::optional<bool> value) {
        if (!value)
            return Message();
        return Message(*value ? "flag.yes" : "flag.no");
    };
    const bool serves = base.times.kind != StepKind::Plain || other.times.kind != StepKind::Plain;
    std::vector<Trait> traits{
        batchTrait(ours, theirs),
        shapeTrait(ours, theirs),
        {"data_types", asText(ours.dataTypes()), asText(theirs.dataTypes())},
        {"backward", ours.has(NameTrait::Backward, SliceRole::Backward),
         theirs.has(NameTrait::Backward, SliceRole::Backward), true},
        {"optimizer", ours.has(NameTrait::Optimizer, SliceRole::Optimizer),
         theirs.has(NameTrait::Optimizer, SliceRole::Optimizer)},
        {"collectives", ours.collectives(), theirs.collectives(), true},
        {"world_size", number(first.worldSize), number(second.worldSize), true},
        {"stack_recording", flag(first.recordsStacks), flag(second.recordsStacks)},
        {"memory_recording", flag(first.recordsMemory), flag(second.recordsMemory)},
        {"profiler_level", asText(first.profilerLevel), asText(second.profilerLevel)},
    };
    if (!serves)
        return traits;
    // The engine's own counts take the place of the batch, which changes from step to step.
    traits.erase(traits.begin());
    const auto count = [](std::optional<std::int64_t> value) { return value ? asCount(*value) : Message(); };
    const auto known = [](StepKind kind) { return kind == StepKind::Serving ? Message() : nameOfKind(kind); };
    traits.insert(traits.begin(), {{"step_kind", known(base.times.kind), known(other.times.kind), true},
                                   {"requests", count(base.requests), count(other.requests)},
                                   {"tokens", count(base.tokens), count(other.tokens),
                                    differByOverTenth(base.tokens, other.tokens)}});
    return traits;
}

std::string_view keyOf(Trait::State state)
{
    constexpr std::array<std::string_view, 3> keys{"same", "different", "not_recorded"};
    return keys[static_cast<std::size_t>(state)];
}

Message changeOf(const Trait& trait)
{
    return Message("trait.change", Message("trait." + trait.key), trait.base, trait.other);
}

} // namespace npuscope
