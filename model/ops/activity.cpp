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

/// The union of the first `count` ops that pass `test`.
template <std::predicate<Row> Test>
[[gnu::flatten]] Coverage coverageOf(const OpTable& ops, std::size_t count, const Test& test)
{
    Coverage coverage;
    // Room that is not used costs nothing.
    coverage.reserve(count);
    for (Row row = 0; row < count; ++row) {
        if (test(row))
            coverage.add(ops.range(row));
    }
    return coverage;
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
    const OpTable& ops = device->ops;
    const auto coverCores = [&] {
        m_own.front() = coverageOf(ops, m_parts.size(), [this](Row row) { return m_parts[row] == Part::Core; });
    };
    const auto coverTheRest = [&] {
        if (std::ranges::count(m_parts, Part::Core) == std::ssize(m_parts))
            return;
        m_busy = coverageOf(ops, m_parts.size(), [](Row) { return true; });
        for (Row row = 0; row < m_parts.size(); ++row) {
            if (m_parts[row] != Part::Core)
                m_own[static_cast<std::size_t>(m_parts[row])].add(ops.range(row));
        }
    };
    runSideBySideIf(m_parts.size() > 50'000, {coverCores, coverTheRest});
    for (std::size_t part = 1; part < m_own.size(); ++part) {
        for (std::size_t earlier = 0; earlier < part; ++earlier) {
            if (m_own[earlier].total() > 0)
                m_own[part] = m_own[part].without(m_own[earlier]);
        }
    }
}

Parts Activity::partsOfAll(std::span<const TimeRange> ranges) const
{
    Parts parts;
    for (std::size_t part = 0; part < m_own.size(); ++part) {
        for (std::size_t hint = m_own[part].pieces().size(); const TimeRange range : ranges)
            parts.time[part] += m_own[part].within(range, hint);
    }
    parts[Part::Idle] = -parts.total();
    for (const TimeRange range : ranges)
        parts[Part::Idle] += range.length();
    return parts;
}

} // namespace npuscope
