#include "host/thread_roles.h"

#include "host/host_outline.h"

#include <map>

namespace npuscope {
namespace {

RoleSet rolesOfSlices(const SliceTable& slices)
{
    RoleSet roles;
    for (const SliceRole role : slices.role.values())
        roles.add(role);
    return roles;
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
    std::vector<std::size_t> callers;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        if (tracks[track].device)
            continue;
        const RoleSet found = rolesOfSlices(tracks[track].slices);
        if (found.has(SliceRole::StepMark) || found.has(SliceRole::Optimizer))
            roles[track] = ThreadRole::Main;
        else if (found.has(SliceRole::Backward))
            roles[track] = ThreadRole::Backward;
        else if (found.has(SliceRole::FrameworkOp))
            callers.push_back(track);
        if (!firstEnqueue && found.has(SliceRole::Enqueue))
            firstEnqueue = tracks[track].slices.start[tracks[track].slices.nextWith(SliceRole::Enqueue, 0)];
    }
    // Without step marks, the one thread that calls the framework's ops is the main one.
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
