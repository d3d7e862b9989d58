#include "snapshot/snapshot_reader.h"

#include "base/strings.h"
#include "io/decompression.h"
#include "snapshot/snapshot_stacks.h"

namespace npuscope {

namespace {

using SnapshotAction = SnapshotRecords::Action;

/// A block in use, as the history is undone from its end.
struct OpenBlock {
    std::int64_t bytes = 0;
    std::uint32_t until = 0;
    SnapshotRecords::FrameList frames = 0;
};

/// Turns the records of one snapshot into its devices.
class DeviceRebuilder {
public:
    DeviceRebuilder(const SnapshotRecords& records, MemorySnapshot& snapshot, const Progress& progress)
        : m_records(records), m_snapshot(snapshot), m_stacks(records, snapshot), m_progress(progress)
    {
    }

    void rebuild(const SnapshotRecords::Root& root)
    {
        constexpr std::size_t mostDevices = 1024;
        const std::span traces = m_records.itemsOf(root.traces);
        require(traces.size() <= mostDevices);
        std::map<std::uint64_t, std::vector<const SnapshotRecords::Segment*>> segments;
        for (const SnapshotRecords::Container item : visit(root.segments)) {
            if (const SnapshotRecords::Segment* segment = m_records.segmentIn(item))
                segments[segment->device].push_back(segment);
        }
        for (std::size_t id = 0; id < traces.size(); ++id) {
            if (!m_records.itemsOf(traces[id]).empty())
                segments.try_emplace(id);
        }
        for (const auto& [id, own] : segments) {
            require(id < mostDevices);
            SnapshotDevice& device =
                m_snapshot.devices.emplace_back(SnapshotDevice{.id = static_cast<int>(id)});
            m_open.clear();
            for (const SnapshotRecords::Segment* segment : own)
                addSegment(device, *segment);
            undoHistory(device, visit(id < traces.size() ? traces[id] : 0));
        }
        // torch_npu adds 32 bytes to each request before it rounds that up, and CUDA's allocator adds none.
        m_snapshot.isAscend = m_stacks.namesTorchNpu() || m_paddedBlocks > m_unpaddedBlocks;
    }

private:
    void require(bool holds) const
    {
        if (!holds)
            throw InputError("snapshot.senseless", m_snapshot.path);
    }

    /// No real snapshot lists a record twice. One that did could multiply the work without end.
    std::span<const SnapshotRecords::Container> visit(SnapshotRecords::Container list)
    {
        m_visited += m_records.itemsOf(list).size();
        require(m_visited <= m_records.containerCount());
        return m_records.itemsOf(list);
    }

    /// All sizes together stay far below the limit of an integer, so that no sum of them overflows.
    std::int64_t bytesOf(std::uint64_t size)
    {
        constexpr std::uint64_t most = std::uint64_t{1} << 61;
        require(size < most - m_allBytes);
        m_allBytes += size;
        return static_cast<std::int64_t>(size);
    }

    void addSegment(SnapshotDevice& device, const SnapshotRecords::Segment& segment)
    {
        device.reservedBytes += bytesOf(segment.size);
        device.hasExpandableSegments = device.hasExpandableSegments || segment.isExpandable;
        std::int64_t free = 0;
        bool isWhollyFree = true;
        std::uint64_t address = segment.address;
        for (const SnapshotRecords::Container item : visit(segment.blocks)) {
            const SnapshotRecords::Block* block = m_records.blockIn(item);
            if (!block)
                continue;
            address = block->address.value_or(address);
            const std::int64_t size = bytesOf(block->size);
            if (block->isFree) {
                free += size;
                device.largestFreeBlock = std::max(device.largestFreeBlock, size);
            }
            if (block->isInUse)
                m_open[address] = {bytesOf(block->requested), 0, block->frames};
            if (block->isInUse && block->requested % 512 == 0)
                ++(block->size == block->requested ? m_unpaddedBlocks : m_paddedBlocks);
            isWhollyFree = isWhollyFree && block->isFree;
            address += block->size;
        }
        (isWhollyFree ? device.freeSegmentBytes : device.fragmentedBytes) += free;
    }

    /// The history may start late, so it is undone from the final state, last event first.
    void undoHistory(SnapshotDevice& device, std::span<const SnapshotRecords::Container> history)
    {
        std::int64_t requested = 0;
        for (const auto& [address, block] : m_open)
            requested += block.bytes;
        std::int64_t reserved = device.reservedBytes;
        device.eventCount = static_cast<std::uint32_t>(history.size());
        device.requested.time.reserve(history.size() + 1);
        device.requested.value.reserve(history.size() + 1);
        device.blocks.reserve(history.size() + m_open.size());
        for (std::uint32_t number = device.eventCount; number > 0; --number) {
            if (number % 65536 == 0)
                m_progress.stopIfCancelled();
            const SnapshotRecords::Event* event = m_records.eventIn(history[number - 1]);
            if (!event || event->action == SnapshotAction::Other)
                continue;
            if (event->action == SnapshotAction::Reserve || event->action == SnapshotAction::Release) {
                device.reserved.add(number, static_cast<double>(std::max<std::int64_t>(reserved, 0)));
                reserved +=
                    event->action == SnapshotAction::Reserve ? -bytesOf(event->size) : bytesOf(event->size);
            } else if (event->action == SnapshotAction::OutOfMemory) {
                if (!device.shortage)
                    device.shortage = {number, bytesOf(event->size), bytesOf(event->address),
                                       m_stacks.indexOf(event->frames)};
            } else if (const std::optional<std::int64_t> change = undo(device, *event, number)) {
                device.requested.add(number, static_cast<double>(requested));
                requested += *change;
            } else {
                ++device.unpairedEvents;
            }
        }
        device.requested.add(0, static_cast<double>(requested));
        device.reserved.add(0, static_cast<double>(std::max<std::int64_t>(reserved, 0)));
        addOlderBlocks(device);
        std::ranges::reverse(device.blocks);
        for (Counter* curve : {&device.requested, &device.reserved}) {
            std::ranges::reverse(curve->time);
            std::ranges::reverse(curve->value);
        }
    }

    /// Undoes an allocation or a release. Returns the change of the bytes in use, or nothing if the event fits
    /// no block.
    std::optional<std::int64_t> undo(SnapshotDevice& device, const SnapshotRecords::Event& event,
                                     std::uint32_t number)
    {
        if (event.action == SnapshotAction::Free) {
            const std::int64_t bytes = bytesOf(event.size);
            if (!m_open.try_emplace(event.address, OpenBlock{bytes, number}).second)
                return std::nullopt;
            return bytes;
        }
        const auto found = m_open.find(event.address);
        if (found == m_open.end())
            return std::nullopt;
        const OpenBlock block = found->second;
        m_open.erase(found);
        device.blocks.push_back({block.bytes, number, block.until, m_stacks.indexOf(event.frames)});
        return -block.bytes;
    }

    /// A block from before the history still has its stack, if the recording began before the history was
    /// trimmed.
    void addOlderBlocks(SnapshotDevice& device)
    {
        std::vector<std::pair<std::uint64_t, OpenBlock>> older(m_open.begin(), m_open.end());
        std::ranges::sort(older, std::greater(), [](const auto& entry) { return entry.first; });
        for (const auto& [address, block] : older) {
            if (block.frames != 0)
                device.blocks.push_back({block.bytes, 0, block.until, m_stacks.indexOf(block.frames)});
        }
    }

    const SnapshotRecords& m_records;
    MemorySnapshot& m_snapshot;
    SnapshotStacks m_stacks;
    const Progress& m_progress;
    /// The blocks in use, by their addresses.
    tsl::robin_map<std::uint64_t, OpenBlock, MixedHash> m_open;
    std::size_t m_visited = 0;
    std::uint64_t m_allBytes = 0;
    std::size_t m_paddedBlocks = 0;
    std::size_t m_unpaddedBlocks = 0;
};

} // namespace

bool looksLikeSnapshot(const LooseFile& file, bool openedDirectly)
{
    return looksLikePickle(file.head) &&
           (openedDirectly || contains(file.head, "device_traces") ||
            (contains(file.head, "segments") && contains(file.head, "total_size")));
}

Attachments readSnapshot(const Path& path, Progress& progress)
{
    SnapshotRecords records;
    const SourcePtr source = decompressed(openFile(path, &progress), path);
    const PickleValue result = readPickle(*source, path, records);
    // The checksum of a compressed file comes after the pickle's end.
    source->readRest(LooseFile::headBytes);
    if (source->brokeOff())
        throw InputError("snapshot.broken-archive", path);
    const SnapshotRecords::Root* root = nullptr;
    if (result.kind == PickleValue::Kind::Dict)
        root = records.rootIn(static_cast<SnapshotRecords::Container>(result.payload));
    if (!root)
        throw InputError("snapshot.other-pickle", path);
    const auto snapshot = std::make_shared<MemorySnapshot>(MemorySnapshot{.path = path.string()});
    DeviceRebuilder(records, *snapshot, progress).rebuild(*root);
    if (snapshot->devices.empty())
        throw InputError("snapshot.empty", path);
    Attachments read{.snapshots = {snapshot}};
    for (const SnapshotDevice& device : snapshot->devices) {
        if (device.unpairedEvents > 0)
            read.notes.emplace_back("snapshot.unpaired", snapshot->path, asCount(device.unpairedEvents),
                                    device.id);
    }
    return read;
}

} // namespace npuscope
