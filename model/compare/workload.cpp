#include "compare/workload.h"

#include "base/strings.h"
#include "compare/time_split.h"

#include <map>
#include <set>

namespace npuscope {
namespace {

bool namesBackward(std::string_view name)
{
    const std::string lower = lowered(name);
    return contains(lower, "backward") || contains(lower, "backprop") || lower.starts_with("gradients/") ||
           lower.starts_with("gradient_tape/") || contains(lower, "wgrad") || contains(name, "Grad");
}

bool namesOptimizer(std::string_view name)
{
    const std::string lower = lowered(name);
    constexpr std::string_view words[] = {"adam",          "adagrad",   "momentum",           "rmsprop",
                                          "applygradient", "applyftrl", "multi_tensor_apply", "_foreach_",
                                          "optimizer"};
    return std::ranges::any_of(words, [&](std::string_view part) { return contains(lower, part); }) ||
           lower.starts_with("sgd") || lower.starts_with("lamb");
}

/// What one side's window shows of its work.
class Workload {
public:
    explicit Workload(const CompareWindow& window) : m_device(window.figures->device), m_ops(m_device->ops)
    {
        // Steps repeat each other, so one is enough.
        CompareWindow first = window;
        first.ranges.resize(std::min<std::size_t>(1, first.ranges.size()));
        forEachRange(first,
                     [this](TimeRange, std::span<const Row> rows) { m_rows.assign(rows.begin(), rows.end()); });
        m_collectives = window.figures->units[indexOf(Unit::Communication)].count > 0;
        m_isStep = window.kind != WindowKind::Range;
    }

    /// The leading dimension of the model's first layer, as far as shapes show it.
    std::string batch() const
    {
        OpFamilies families(m_device);
        for (const Row row : m_rows) {
            const std::string_view call = m_device.text(m_ops.frameworkOp[row]);
            const std::vector<std::string_view> callShapes =
                split(m_device.text(m_ops.frameworkShapes[row]), ';');
            // An embedding's first input is its table; the tokens are its second.
            if (call == "aten::embedding" && callShapes.size() > 1)
                return leadingDimension(callShapes[1]);
            if ((call.starts_with("aten::conv") && !namesBackward(call)) || call == "aten::linear")
                return leadingDimension(callShapes[0]);
            const std::string_view type = m_device.text(m_ops.type[row]);
            if (call.empty() && families(row) == Family::Conv && !namesBackward(type) &&
                !m_device.text(m_ops.inputs[row].formats).starts_with("FRACTAL"))
                return leadingDimension(m_device.text(m_ops.inputs[row].shapes));
        }
        return {};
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
        std::map<std::string, Nanos> times;
        Nanos total = 0;
        for (const auto& [types, time] : timeByFirstType()) {
            if (contains(types, "float")) {
                times[types] += time;
                total += time;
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
    std::string has(bool (*isNamed)(std::string_view), std::string_view hostMark) const
    {
        PerString named(m_device.capture->strings, isNamed);
        const bool byName = m_device->vendor == Vendor::Ascend;
        const auto shows = [&](Row row) {
            return named(m_ops.type[row]) || named(m_ops.frameworkOp[row]) ||
                   (byName && named(m_ops.name[row]));
        };
        if (std::ranges::any_of(m_rows, shows) || (m_isStep && hostHas(hostMark)))
            return word("flag.yes");
        return !m_rows.empty() && (byName || m_ops.frameworkOp.recorded()) ? word("flag.no") : "";
    }

    std::string collectives() const
    {
        return m_rows.empty() ? "" : word(m_collectives ? "flag.yes" : "flag.no");
    }

private:
    static std::string leadingDimension(std::string_view shape)
    {
        return std::string(shape.substr(0, shape.find_first_of(",;")));
    }

    bool hostHas(std::string_view start) const
    {
        const StringPool& strings = m_device.capture->strings;
        for (std::size_t id = 0; id < strings.size(); ++id) {
            if (strings[static_cast<StringId>(id)].starts_with(start))
                return true;
        }
        return false;
    }

    std::map<std::string, Nanos> timeByFirstType() const
    {
        // PyTorch records types among the arguments of each call, which are costly to unpack: ask once for each
        // kind of call.
        std::map<std::pair<StringId, StringId>, std::string> ofCall;
        std::map<std::string, Nanos> times;
        for (const Row row : m_rows) {
            const std::string_view own = m_device.text(m_ops.inputs[row].types);
            std::string type(own.substr(0, own.find(';')));
            if (type.empty() && m_ops.frameworkShapes[row] != StringId::None) {
                const auto [entry, isNew] = ofCall.try_emplace({m_ops.frameworkOp[row], m_ops.type[row]});
                type = entry->second = isNew ? firstTypeOfCall(m_ops.frameworkCall[row]) : entry->second;
            }
            times[type] += m_ops.duration[row];
        }
        return times;
    }

    std::string firstTypeOfCall(SliceRef call) const
    {
        const Capture& capture = *m_device.capture;
        const std::vector<Argument> arguments =
            call ? capture.args.unpack(capture.tracks[call.track].slices.args[call.row])
                 : std::vector<Argument>();
        const auto types = std::ranges::find(arguments, "Input type", &Argument::key);
        const std::string first =
            types == arguments.end() ? "" : types->value.substr(0, types->value.find_first_of(",;"));
        constexpr std::pair<std::string_view, std::string_view> names[] = {
            {"BFloat16", "bfloat16"}, {"Half", "float16"}, {"double", "float64"}, {"float", "float32"}};
        const auto found =
            std::ranges::find_if(names, [&](const auto& name) { return contains(first, name.first); });
        return found == std::end(names) ? "" : std::string(found->second);
    }

    DeviceRef m_device;
    const OpTable& m_ops;
    std::vector<Row> m_rows;
    bool m_collectives = false;
    bool m_isStep = false;
};

/// Of the ops that both sides ran, the first whose shapes differ; else how many agree.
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
                    return op + " [" + std::string(shape) + "]";
                };
                return {"shapes", spell(*shapes.begin()), spell(*twin->second.begin())};
            }
            ++agreeing;
        }
        if (agreeing > 0)
            return {"shapes", wordCounted("trait.shapes-agree", agreeing),
                    wordCounted("trait.shapes-agree", agreeing)};
    }
    const auto recorded = [](const Workload& side) {
        return side.shapes(true).empty() && side.shapes(false).empty() ? "" : word("trait.recorded");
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
    const auto number = [](std::optional<int> value) { return value ? std::to_string(*value) : ""; };
    const auto flag = [](std::optional<bool> value) {
        return value ? word(*value ? "flag.yes" : "flag.no") : "";
    };
    constexpr std::string_view backwardMark = "autograd::engine::evaluate_function";
    constexpr std::string_view optimizerMark = "Optimizer.step#";
    return {
        {"batch", ours.batch(), theirs.batch(), true},
        shapeTrait(ours, theirs),
        {"data_types", ours.dataTypes(), theirs.dataTypes()},
        {"backward", ours.has(namesBackward, backwardMark), theirs.has(namesBackward, backwardMark), true},
        {"optimizer", ours.has(namesOptimizer, optimizerMark), theirs.has(namesOptimizer, optimizerMark)},
        {"collectives", ours.collectives(), theirs.collectives(), true},
        {"world_size", number(first.worldSize), number(second.worldSize), true},
        {"stack_recording", flag(first.recordsStacks), flag(second.recordsStacks)},
        {"memory_recording", flag(first.recordsMemory), flag(second.recordsMemory)},
    };
}

std::string_view keyOf(Trait::State state)
{
    return state == Trait::State::Same        ? "same"
           : state == Trait::State::Different ? "different"
                                              : "not_recorded";
}

std::string describe(const Trait& trait)
{
    return word("trait.change", word("trait." + trait.key), trait.base, trait.other);
}

Table traitTable(const std::vector<Trait>& traits)
{
    const auto value = [](const std::string& text) { return text.empty() ? Cell() : Cell(text); };
    return tabulate<Trait>(
        traits, {
                    {"name", Quantity::Text, [](const Trait& trait) { return word("trait." + trait.key); },
                     word("column.trait")},
                    {"state", Quantity::Text,
                     [](const Trait& trait) { return word("trait." + std::string(keyOf(trait.state()))); }},
                    {"base", Quantity::Text, [&](const Trait& trait) { return value(trait.base); }},
                    {"new", Quantity::Text, [&](const Trait& trait) { return value(trait.other); }},
                });
}

} // namespace npuscope
