#pragma once

#include "base/column.h"
#include "base/nanos.h"

#include <array>

namespace npuscope {

/// An instant of the recording, such as the end of a task.
using Point = std::uint32_t;

/// Why one point cannot come before another. The kinds after `Task` are delays.
enum class Bond : std::uint8_t {
    HostWork,
    /// Work inside a dequeue of the launch queue.
    QueueWork,
    /// From the start of an op or a copy to its end.
    Task,
    /// From a task to the next one of its stream.
    Stream,
    /// From a task to one on another stream that waits for it.
    Event,
    DequeueOrder,
    /// From the sending of a task to its start.
    Launch,
    /// From the start of a blocking call to its end.
    OwnTime,
    /// From an enqueue to its dequeue.
    HandOff,
    /// From the last dequeue to the synchronize that waited for the queue to empty.
    Drain,
    /// From a task to the end of the blocking call that waited for it.
    WakeUp
};

/// `to` comes no earlier than `from` plus `weight`.
struct Dependency {
    Point from = 0;
    Point to = 0;
    Bond bond = Bond::HostWork;
    /// The task for `Bond::Task`, and the host's thread where the dependency ends on one.
    std::uint32_t owner = 0;
    Nanos weight = 0;
};

/// What had to happen before what, in some recorded steps.
class StepGraph {
public:
    /// A delay that is this much longer than usual has a cause that was not recorded.
    static constexpr Nanos leastUnexplained = 50'000;

    Point addPoint(Nanos time);
    void link(Point from, Point to, Bond bond, std::uint32_t owner = 0);
    /// Weighs the dependencies and puts each after all that lead to it. Returns false if they have a cycle.
    bool settle();

    Nanos timeOf(Point point) const { return m_times[point]; }
    std::span<const Nanos> times() const { return m_times; }
    std::span<const Dependency> dependencies() const { return m_dependencies; }
    TimeRange rangeOf(const Dependency& dependency) const
    {
        return {m_times[dependency.from], m_times[dependency.to]};
    }
    /// The dependency that decided when the point came. It is null if the point has none.
    const Dependency* bindingOf(Point point) const;
    /// The length of work or of a task, and the median of a delay.
    Nanos usualWeightOf(const Dependency& dependency) const;

private:
    bool sortDependencies();
    void measureUsualDelays();

    std::vector<Nanos> m_times;
    std::vector<Dependency> m_dependencies;
    /// For each point, the index of its binding dependency plus one.
    std::vector<Row> m_bindings;
    /// The delays are indexed by `Bond`. These values stand for a kind that the capture shows too seldom.
    std::array<Nanos, 11> m_usualDelays{0, 0, 0, 1000, 2000, 2000, 5000, 5000, 10'000, 10'000, 10'000};
};

} // namespace npuscope
