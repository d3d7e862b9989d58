#include "ascend/prof/prof_samples.h"

#include "ascend/export/export_memory.h"
#include "io/small_json.h"

namespace npuscope {

namespace {

/// Each entry is a change of the frequency, and some lie before the capture.
void readFrequency(const Folder& data, const AnchoredClock& clock, const Device& device,
                   CaptureBuilder& builder)
{
    constexpr std::uint32_t mostEntries = 55;
    std::map<std::uint64_t, std::uint32_t> changes;
    for (const JobStream& stream : findProfStreams(data, "lpm")) {
        const bool hasVoltages = stream.stem.starts_with("lpmInfoConv");
        if (!hasVoltages && !stream.stem.starts_with("lpmFreqConv"))
            continue;
        StreamReader(stream, builder).forEachRecord(888, [&](Record record) {
            if (hasVoltages && record.u32(4) != 0)
                return;
            for (std::size_t entry = 0; entry < std::min(record.u32(0), mostEntries); ++entry)
                changes[record.u64(8 + 16 * entry)] = record.u32(16 + 16 * entry);
        });
    }
    if (changes.empty())
        return;
    Counter counter{.name = "AI Core Freq", .unit = "MHz", .device = device.id};
    auto change = changes.upper_bound(clock.anchorTick);
    auto first = static_cast<double>(device.chip.megahertz);
    if (change != changes.begin())
        first = std::prev(change)->second;
    if (first > 0)
        counter.add(clock.anchorTime, first);
    for (; change != changes.end(); ++change) {
        if (const std::optional<Nanos> time = clock.time(change->first))
            counter.add(*time, change->second);
    }
    builder.capture().counters.push_back(std::move(counter));
}

void readSampledMemory(const Folder& data, const AnchoredClock& clock, Device& device, CaptureBuilder& builder)
{
    const Path info = data.path.parent_path() / ("info.json." + std::to_string(device.id));
    const bool hasLongTimes = SmallJson::fromFile(info).text("/version") == "2.0";
    const AnchoredClock microseconds{TickClock(1'000'000), 0, clock.anchorTime};
    for (const JobStream& stream : findProfStreams(data, "npu_mem.")) {
        StreamReader(stream, builder).forEachRecord(32, [&](Record record) {
            const std::optional<Nanos> time = microseconds.time(hasLongTimes ? record.u64(8) : record.u32(0));
            const bool isOfProcess = record.u32(4) == 0;
            if (time && isOfProcess)
                device.memory.process.add(*time, static_cast<double>(record.u64(16)) +
                                                     static_cast<double>(record.u64(24)));
        });
    }
}

} // namespace

void readDeviceSamples(const Path& folder, const AnchoredClock& clock, Device& device, CaptureBuilder& builder)
{
    const Folder data = listFolder(folder / "data");
    readFrequency(data, clock, device, builder);
    readSampledMemory(data, clock, device, builder);
}

void readGraphMemory(HostStreams& streams)
{
    std::map<int, Device>& devices = streams.builder().devices();
    AllocatorTotals totals;
    streams.forEachRecord("additional.task_memory_info", 256, [&](Record record) {
        const auto device = devices.find(record.at<std::int32_t>(64));
        const auto bytes = [&](std::size_t offset) {
            return std::min(static_cast<double>(record.u64(offset)), 1e18);
        };
        if (device != devices.end() && device->second.memory.allocated.time.empty() && streams.clock())
            totals.add(device->first, "GE", streams.clock()->time(record.u64(16)), bytes(48), bytes(56));
    });
    MemoryByDevice memory;
    totals.addTo(memory);
    attachMemory(memory, streams.builder());
}

} // namespace npuscope
