#pragma once

#include "base/nanos.h"

#include <cstddef>
#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <vector>

namespace npuscope {

/// Deals ranges out to layers, on each of which any two either nest or lie apart. O(log n) for each range.
class NestingLayers {
public:
    /// Ranges come in order of start, the longer first. Returns zero if the range fits on that layer, else the
    /// layer where it fits most tightly, else the number of a new one.
    std::size_t add(TimeRange range)
    {
        for (; !m_endings.empty() && m_endings.top().first <= range.start; m_endings.pop())
            change(m_endings.top().second, [](std::vector<Nanos>& ends) { ends.pop_back(); });
        std::size_t layer = 0;
        if (m_openEnds.front().back() < range.end) {
            const auto fitting = m_byRoom.lower_bound({range.end, 0});
            layer = fitting == m_byRoom.end() ? m_openEnds.size() : fitting->second;
        }
        if (layer == m_openEnds.size())
            m_openEnds.push_back({endless});
        change(layer, [&](std::vector<Nanos>& ends) { ends.push_back(range.end); });
        m_endings.emplace(range.end, layer);
        return layer;
    }

private:
    using EndOnLayer = std::pair<Nanos, std::size_t>;
    static constexpr Nanos endless = std::numeric_limits<Nanos>::max();

    template <class Change>
    void change(std::size_t layer, const Change& changeEnds)
    {
        m_byRoom.erase({m_openEnds[layer].back(), layer});
        changeEnds(m_openEnds[layer]);
        if (layer > 0)
            m_byRoom.emplace(m_openEnds[layer].back(), layer);
    }

    /// For each layer, `endless` and then the ends of its open ranges, the innermost last.
    std::vector<std::vector<Nanos>> m_openEnds{{endless}};
    /// The innermost end of each layer but the first.
    std::set<EndOnLayer> m_byRoom;
    std::priority_queue<EndOnLayer, std::vector<EndOnLayer>, std::greater<>> m_endings;
};

} // namespace npuscope
