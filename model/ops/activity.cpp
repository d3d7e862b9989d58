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

Part partOfType(std::string_view type)
{
    // An op that fuses a matmul with a collective also computes.
    if (nameHas(NameTrait::CollectiveOp, type) && nameHas(NameTrait::ExpertExchange, type) &&
        !nameHas(NameTrait::MatrixOp, type))
        return Part::Communication;
    return nameHas(NameTrait::InputOp, type) ? Part::Input : Part::Core;
}

std::vector<Part> classifyOps(const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    const std::map<StringId, Coverage> namesakes = coreNamesakes(ops);
    std::vector<Part> parts(ops.timedCount(), Part::Core);
    // Each block matches the names of types anew, so there are no more blocks than threads.
    const std::size_t opsInBlock = std::max<std::size_t>(100'000, parts.size() / defaultThreadCount() + 1);
    forEachInParallel(parts.size() / opsInBlock + 1, [&](std::size_t block) {
        PerString partOf(device.capture->strings, partOfType);
        const std::size_t end = std::min(parts.size(), (block + 1) * opsInBlock);
        for (auto row = static_cast<Row>(block * opsInBlock); row < end; ++row) {
            const Part ofType = partOf(ops.type[row]);
            if (ops.unit[row] == Unit::Communication || ofType == Part::Communication)
                parts[row] = Part::Communication;
            else if (ops.unit[row] == Unit::Memory)
                parts[row] = Part::Copies;
            else if (ofType == Part::Input)
                parts[row] = Part::Input;
            // An AI CPU task that overlaps a core op of its own name only schedules that op.
            else if (ops.unit[row] == Unit::AiCpu && namesakes.at(ops.name[row]).within(ops.range(row)) == 0)
                parts[row] = Part::AiCpu;
        }
    });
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
        m_core = coverageOf(ops, m_parts.size(), [this](Row row) { return m_parts[row] == Part::Core; });
    };
    const auto coverBusyTime = [&] {
        if (std::ranges::count(m_parts, Part::Core) < std::ssize(m_parts))
            m_busy = coverageOf(ops, m_parts.size(), [](Row) { return true; });
    };
    std::array<Coverage, allParts.size()> others;
    const auto coverOtherParts = [&] {
        for (Row row = 0; row < m_parts.size(); ++row) {
            if (m_parts[row] != Part::Core)
                others[static_cast<std::size_t>(m_parts[row])].add(ops.range(row));
        }
    };
    runSideBySideIf(m_parts.size() > 50'000, {coverCores, coverBusyTime, coverOtherParts});
    const auto of = [&](Part part) -> const Coverage& { return others[static_cast<std::size_t>(part)]; };
    m_aiCpu = of(Part::AiCpu).without(m_core);
    m_input = of(Part::Input).without(m_core).without(m_aiCpu);
    m_copies =
        of(Part::Copies).without(m_core).without(m_aiCpu).without(m_input).without(of(Part::Communication));
}

Parts Activity::partsOfAll(std::span<const TimeRange> ranges) const
{
    const auto timeIn = [&](const Coverage& coverage) {
        Nanos time = 0;
        for (std::size_t hint = coverage.pieces().size(); const TimeRange range : ranges)
            time += coverage.within(range, hint);
        return time;
    };
    Parts parts;
    parts[Part::Core] = timeIn(m_core);
    if (m_busy) {
        parts[Part::AiCpu] = timeIn(m_aiCpu);
        parts[Part::Input] = timeIn(m_input);
        parts[Part::Copies] = timeIn(m_copies);
        parts[Part::Communication] = timeIn(*m_busy) - parts.total();
    }
    parts[Part::Idle] = -parts.total();
    for (const TimeRange range : ranges)
        parts[Part::Idle] += range.length();
    return parts;
}

} // namespace npuscope
