#include "host/thread_roles.h"

#include <map>

namespace npuscope {
namespace {

bool hasRole(const SliceTable& slices, SliceRole role)
{
    return std::ranges::find(slices.role.values(), role) != slices.role.values().end();
}

ThreadRole roleBySlices(const SliceTable& slices)
{
    if (hasRole(slices, SliceRole::StepMark) || hasRole(slices, SliceRole::Optimizer))
        return ThreadRole::Main;
    if (hasRole(slices, SliceRole::Backward))
        return ThreadRole::Backward;
    return ThreadRole::Unknown;
}

/// The start of the first call that puts an op into the launch queue.
std::optional<Nanos> firstEnqueueOf(const SliceTable& slices)
{
    const auto found = std::ranges::find(slices.role.values(), SliceRole::Enqueue);
    if (found == slices.role.values().end())
        return std::nullopt;
    return slices.start[found - slices.role.values().begin()];
}

} // namespace

std::string_view keyOf(ThreadRole role)
{
    constexpr std::array<std::string_view, 4> keys{"main", "backward", "launch-queue", "unknown"};
    return keys.at(static_cast<std::size_t>(role));
}

std::vector<ThreadRole> threadRolesOf(const Capture& capture)
{
    // The first few dequeues tell which thread empties the queue.
    constexpr Nanos sampledTime = 200'000'000;
    const std::vector<Track>& tracks = capture.tracks;
    std::vector<ThreadRole> roles(tracks.size(), ThreadRole::Unknown);
    std::optional<Nanos> firstEnqueue;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        if (tracks[track].device)
            continue;
        roles[track] = roleBySlices(tracks[track].slices);
        if (!firstEnqueue)
            firstEnqueue = firstEnqueueOf(tracks[track].slices);
    }
    // Without step marks, the one thread that calls the framework's ops is the main one.
    std::vector<Row> callers = allRows(tracks.size());
    std::erase_if(callers, [&](Row track) {
        return tracks[track].device || roles[track] == ThreadRole::Backward ||
               !hasRole(tracks[track].slices, SliceRole::FrameworkOp);
    });
    if (callers.size() == 1 && std::ranges::count(roles, ThreadRole::Main) == 0)
        roles[callers.front()] = ThreadRole::Main;
    if (firstEnqueue) {
        for (const Edge& edge : queueEdgesOf(capture, {*firstEnqueue, *firstEnqueue + sampledTime}))
            roles[edge.to.owner] = std::min(roles[edge.to.owner], ThreadRole::LaunchQueue);
    }

    // Another track of the same name is the same thread, unless tracks of that name differ in their roles.
    std::map<std::string_view, ThreadRole> byName;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        if (roles[track] == ThreadRole::Unknown)
            continue;
        if (ThreadRole& role = byName.try_emplace(tracks[track].name, roles[track]).first->second;
            role != roles[track])
            role = ThreadRole::Unknown;
    }
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        if (const auto named = byName.find(tracks[track].name);
            named != byName.end() && !tracks[track].device && roles[track] == ThreadRole::Unknown)
            roles[track] = named->second;
    }
    return roles;
}

} // namespace npuscope
