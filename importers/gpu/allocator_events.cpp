#include "gpu/allocator_events.h"

#include "frameworks/pytorch_calls.h"
#include "trace/launch_links.h"

#include <set>

namespace npuscope {
namespace {

/// These only make a tensor for the op that called them.
bool isBareAllocation(std::string_view op)
{
    return op == "aten::empty" || op == "aten::empty_strided" || op == "aten::empty_like" ||
           op == "aten::resize_";
}

/// For each memory event, returns the innermost op around it that does more than allocate, if there is one.
std::vector<StringId> ownersOf(const TraceTracks& tracks)
{
    const RawTrace& trace = tracks.trace();
    const StringPool& strings = tracks.builder().strings();
    std::vector<std::pair<std::uint32_t, Nanos>> moments;
    moments.reserve(trace.memory.size());
    for (const MemoryEvent& event : trace.memory)
        moments.emplace_back(event.lane, event.time);
    std::vector<StringId> owners(moments.size());
    PerString isOp(strings, isFrameworkOpCategory);
    forEachEnclosing(tracks, moments, [&](std::size_t index, std::span<const Row> rows) {
        const SliceTable& slices = trace.lanes[moments[index].first].slices;
        owners[index] = trace.memory[index].owner;
        for (const Row row : rows) {
            if (isOp(slices.category[row]) &&
                (owners[index] == StringId::None || !isBareAllocation(strings[slices.name[row]])))
                owners[index] = slices.name[row];
        }
    });
    return owners;
}

} // namespace

void readAllocatorEvents(TraceTracks& tracks)
{
    CaptureBuilder& builder = tracks.builder();
    std::vector<MemoryEvent>& events = tracks.trace().memory;
    // Files of 2021 have only the changes, which tell nothing without the level they start from.
    std::erase_if(events, [](const MemoryEvent& event) { return !event.allocated; });
    std::ranges::stable_sort(events, {}, &MemoryEvent::time);
    std::set<int> named;
    for (const MemoryEvent& event : events)
        named.insert(event.device);
    // On AMD, ops and memory number the same device differently.
    const bool onlyOne = named.size() == 1 && builder.devices().size() == 1;

    const std::vector<StringId> owners = ownersOf(tracks);
    std::map<std::pair<int, std::uint64_t>, std::size_t> live;
    for (std::size_t index = 0; index < events.size(); ++index) {
        const MemoryEvent& event = events[index];
        Device* device = onlyOne ? &builder.devices().begin()->second : builder.findDevice(event.device);
        if (!device)
            continue;
        DeviceMemory& memory = device->memory;
        memory.allocated.add(event.time, static_cast<double>(*event.allocated));
        if (event.reserved)
            memory.reserved.add(event.time, static_cast<double>(*event.reserved));
        memory.peakBytes = std::max(memory.peakBytes, event.allocated);
        if (event.address == 0)
            continue;
        if (event.change > 0) {
            live[{event.device, event.address}] = memory.allocations.size();
            memory.allocations.push_back({owners[index], event.change, event.time});
        } else if (const auto freed = live.extract({event.device, event.address})) {
            memory.allocations[freed.mapped()].until = event.time;
        }
    }
    events = std::vector<MemoryEvent>();
}

} // namespace npuscope
