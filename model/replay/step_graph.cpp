#include "replay/step_graph.h"

#include "base/statistics.h"

namespace npuscope {

namespace {

/// Calls `visit` with the dependencies of each point, which stand together.
template <class Visit>
void forEachTarget(std::span<Dependency> dependencies, const Visit& visit)
{
    for (std::size_t first = 0, end = 0; first < dependencies.size(); first = end) {
        while (end < dependencies.size() && dependencies[end].to == dependencies[first].to)
            ++end;
        visit(dependencies.subspan(first, end - first));
    }
}

} // namespace

Point StepGraph::addPoint(Nanos time)
{
    m_times.push_back(time);
    return static_cast<Point>(m_times.size() - 1);
}

void StepGraph::link(Point from, Point to, Bond bond, std::uint32_t owner)
{
    if (from != to)
        m_dependencies.push_back({from, to, bond, owner, m_times[to] - m_times[from]});
}

bool StepGraph::sortDependencies()
{
    const std::vector<Row> firstLeaving = sortByCounting(m_dependencies, m_times.size(), &Dependency::from);
    std::vector<Row> waitingFor(m_times.size());
    for (const Dependency& dependency : m_dependencies)
        ++waitingFor[dependency.to];

    std::vector<Point> order;
    for (Point point = 0; point < m_times.size(); ++point) {
        if (waitingFor[point] == 0)
            order.push_back(point);
    }
    std::vector<Row> placeOf(m_times.size());
    for (Row place = 0; place < order.size(); ++place) {
        const Point point = order[place];
        placeOf[point] = place;
        for (Row index = firstLeaving[point]; index < firstLeaving[point + 1]; ++index) {
            if (const Point next = m_dependencies[index].to; --waitingFor[next] == 0)
                order.push_back(next);
        }
    }
    sortByCounting(m_dependencies, m_times.size(), [&](const Dependency& each) { return placeOf[each.to]; });
    return order.size() == m_times.size();
}

void StepGraph::measureUsualDelays()
{
    constexpr std::size_t fewestSamples = 5;
    std::vector<std::vector<Nanos>> samples(m_usualDelays.size());
    forEachTarget(m_dependencies, [&](std::span<const Dependency> arriving) {
        const Dependency& last = *std::ranges::min_element(arriving, {}, &Dependency::weight);
        if (last.bond > Bond::Task)
            samples[static_cast<std::size_t>(last.bond)].push_back(last.weight);
    });
    for (std::size_t bond = 0; bond < samples.size(); ++bond) {
        if (samples[bond].size() >= fewestSamples)
            m_usualDelays[bond] = medianOf(samples[bond]);
    }
}

bool StepGraph::settle()
{
    if (!sortDependencies())
        return false;
    measureUsualDelays();
    m_bindings.resize(m_times.size());
    forEachTarget(m_dependencies, [&](std::span<Dependency> arriving) {
        const Dependency& binding = *std::ranges::max_element(
            arriving, {}, [&](const Dependency& each) { return m_times[each.from] + usualWeightOf(each); });
        m_bindings[binding.to] = static_cast<Row>(&binding - m_dependencies.data()) + 1;
        for (Dependency& other : arriving) {
            if (&other != &binding)
                other.weight = std::min(other.weight, usualWeightOf(other));
        }
    });
    return true;
}

const Dependency* StepGraph::bindingOf(Point point) const
{
    return m_bindings[point] == 0 ? nullptr : &m_dependencies[m_bindings[point] - 1];
}

Nanos StepGraph::usualWeightOf(const Dependency& dependency) const
{
    if (dependency.bond <= Bond::Task)
        return rangeOf(dependency).length();
    return m_usualDelays[static_cast<std::size_t>(dependency.bond)];
}

} // namespace npuscope
