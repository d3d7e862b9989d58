#include "ops/activity.h"

#include "base/parallel.h"
#include "ops/names.h"

#include <map>

namespace npuscope {
namespace {

/// For each name that an AI CPU op has, when core ops of that name ran.
std::map<StringId, Coverage> coreNamesakes(const OpTable& ops)
{
    std::map<StringId, Coverage> namesakes;
    const Row timed = ops.timedCount();
    for (Row row = 0; row < timed; ++row) {
        if (ops.unit[row] == Unit::AiCpu)
            namesakes.try_emplace(ops.name[row]);
    }
    if (namesakes.empty())
        return namesakes;
    for (Row row = 0; row < timed; ++row) {
        if (const auto found = namesakes.find(ops.name[row]); found != namesakes.end() && isCore(ops.unit[row]))
            found->second.add(ops.range(row));
    }
    return namesakes;
}

std::vector<Part> classifyOps(const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    const std::map<StringId, Coverage> namesakes = coreNamesakes(ops);
    auto isInput = namesWith(NameTrait::InputOp, device.capture->strings);
    // An op that fuses a matmul with a collective also computes.
    PerString onlyExchanges(device.capture->strings, [](std::string_view type) {
        return nameHas(NameTrait::CollectiveOp, type) && nameHas(NameTrait::ExpertExchange, type) &&
               !nameHas(NameTrait::MatrixOp, type);
    });
    std::vector<Part> parts(ops.timedCount(), Part::Core);
    for (Row row = 0; row < parts.size(); ++row) {
        if (ops.unit[row] == Unit::Communication || onlyExchanges(ops.type[row]))
            parts[row] = Part::Communication;
        else if (ops.unit[row] == Unit::Memory)
            parts[row] = Part::Copies;
        else if (isInput(ops.type[row]))
            parts[row] = Part::Input;
        // An AI CPU task that overlaps a core op of its own name only schedules that op.
        else if (ops.unit[row] == Unit::AiCpu && namesakes.at(ops.name[row]).within(ops.range(row)) == 0)
            parts[row] = Part::AiCpu;
    }
    return parts;
}

[[gnu::flatten]] void addOpsUpTo(Part last, const OpTable& ops, std::span<const Part> parts, Coverage& coverage)
{
    for (Row row = 0; row < parts.size(); ++row) {
        if (parts[row] <= last)
            coverage.add(ops.range(row));
    }
}

} // namespace

std::string_view keyOf(Part part)
{
    constexpr std::array<std::string_view, allParts.size()> keys{"core",          "ai_cpu", "input",
                                                                 "communication", "copies", "idle"};
    return keys[static_cast<std::size_t>(part)];
}

Parts& Parts::operator+=(const Parts& other)
{
    for (const Part part : allParts)
        (*this)[part] += other[part];
    return *this;
}

Activity::Activity(const DeviceRef& device) : m_parts(classifyOps(device))
{
    const auto cover = [&](std::size_t index) {
        if (index > 0 && std::ranges::find(m_parts, allParts[index]) == m_parts.end())
            return;
        auto coverage = std::make_shared<Coverage>();
        coverage->reserve(m_parts.size());
        addOpsUpTo(allParts[index], device->ops, m_parts, *coverage);
        m_upTo[index] = std::move(coverage);
    };
    forEachInParallelIf(m_parts.size() > 50'000, m_upTo.size(), cover);
    for (std::size_t index = 1; index < m_upTo.size(); ++index) {
        if (!m_upTo[index])
            m_upTo[index] = m_upTo[index - 1];
    }
}

Parts Activity::partsOfAll(std::span<const TimeRange> ranges) const
{
    Parts parts;
    Nanos before = 0;
    for (std::size_t index = 0; index < m_upTo.size(); ++index) {
        if (index > 0 && m_upTo[index] == m_upTo[index - 1])
            continue;
        Nanos covered = 0;
        for (std::size_t hint = m_upTo[index]->pieces().size(); const TimeRange range : ranges)
            covered += m_upTo[index]->within(range, hint);
        parts.time[index] = covered - std::exchange(before, covered);
    }
    for (const TimeRange range : ranges)
        parts[Part::Idle] += range.length();
    parts[Part::Idle] -= before;
    return parts;
}

} // namespace npuscope
