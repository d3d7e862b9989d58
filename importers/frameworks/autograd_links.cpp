#include "frameworks/autograd_links.h"

#include <map>
#include <tuple>

namespace npuscope {

void AutogradLinks::add(std::int64_t sequence, std::int64_t forwardThread, std::uint32_t lane, Nanos start)
{
    if (sequence >= 0)
        (forwardThread == 0 ? m_forward : m_backward).push_back({sequence, forwardThread, lane, start});
}

std::vector<Flow> AutogradLinks::flows() const
{
    std::vector<Flow> flows;
    if (m_forward.empty() || m_backward.empty())
        return flows;
    // Ops that need no gradient repeat the number of the next node, so the last op with a number made it.
    std::map<std::pair<std::uint32_t, std::int64_t>, Nanos> lastStarts;
    for (const Call& call : m_forward) {
        Nanos& start = lastStarts.try_emplace({call.lane, call.sequence}, call.start).first->second;
        start = std::max(start, call.start);
    }

    // Each thread counts for itself. Only recomputed ops run forward on another thread than the first.
    const std::uint32_t firstLane = std::ranges::min(m_forward, {}, &Call::start).lane;
    const std::int64_t firstThread = std::ranges::min(m_backward, {}, &Call::forwardThread).forwardThread;
    for (const Call& call : m_backward) {
        const std::uint32_t lane = call.forwardThread == firstThread ? firstLane : call.lane;
        if (const auto forward = lastStarts.find({lane, call.sequence});
            forward != lastStarts.end() && forward->second < call.start)
            flows.push_back({lane, call.lane, forward->second, call.start});
    }
    // A node and the call around it have the same number. The node starts later.
    std::ranges::sort(flows, {},
                      [](const Flow& flow) { return std::tuple(flow.from, flow.fromTrack, -flow.to); });
    const auto repeats =
        std::ranges::unique(flows, {}, [](const Flow& flow) { return std::pair(flow.from, flow.fromTrack); });
    flows.erase(repeats.begin(), repeats.end());
    return flows;
}

} // namespace npuscope
