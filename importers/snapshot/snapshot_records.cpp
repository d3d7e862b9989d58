#include "snapshot/snapshot_records.h"

namespace npuscope {

namespace {

/// The texts that matter. They are the first in the pool, so each has its number as its id.
enum SnapshotWord : std::uint8_t {
    NoWord,
    SegmentsKey,
    TracesKey,
    DeviceKey,
    AddressKey,
    TotalSizeKey,
    ExpandableKey,
    BlocksKey,
    SizeKey,
    RequestedKey,
    StateKey,
    FramesKey,
    ActionKey,
    AddrKey,
    DeviceFreeKey,
    FileKey,
    LineKey,
    NameKey,
    InUseState,
    FreeState,
    AllocAction,
    FreeRequestedAction,
    SegmentAllocAction,
    SegmentMapAction,
    SegmentFreeAction,
    SegmentUnmapAction,
    OomAction
};

constexpr std::array<std::string_view, OomAction + 1> snapshotWords{"",
                                                                    "segments",
                                                                    "device_traces",
                                                                    "device",
                                                                    "address",
                                                                    "total_size",
                                                                    "is_expandable",
                                                                    "blocks",
                                                                    "size",
                                                                    "requested_size",
                                                                    "state",
                                                                    "frames",
                                                                    "action",
                                                                    "addr",
                                                                    "device_free",
                                                                    "filename",
                                                                    "line",
                                                                    "name",
                                                                    "active_allocated",
                                                                    "inactive",
                                                                    "alloc",
                                                                    "free_requested",
                                                                    "segment_alloc",
                                                                    "segment_map",
                                                                    "segment_free",
                                                                    "segment_unmap",
                                                                    "oom"};

/// A release counts once, when it is requested.
SnapshotRecords::Action actionOfWord(std::uint64_t word)
{
    using enum SnapshotRecords::Action;
    switch (word) {
    case AllocAction: return Allocate;
    case FreeRequestedAction: return Free;
    case SegmentAllocAction:
    case SegmentMapAction: return Reserve;
    case SegmentFreeAction:
    case SegmentUnmapAction: return Release;
    case OomAction: return OutOfMemory;
    default: return Other;
    }
}

} // namespace

/// The values of a dict under the known keys.
struct SnapshotRecords::Fields {
    std::array<const PickleValue*, NameKey + 1> values{};

    bool has(SnapshotWord key, PickleValue::Kind kind) const
    {
        return values[key] && values[key]->kind == kind;
    }
    /// It is zero if the key is absent, or its value is of another kind.
    std::uint64_t get(SnapshotWord key, PickleValue::Kind kind) const
    {
        return has(key, kind) ? values[key]->payload : 0;
    }
    std::uint64_t integer(SnapshotWord key) const { return get(key, PickleValue::Kind::Integer); }
    std::uint64_t text(SnapshotWord key) const { return get(key, PickleValue::Kind::Text); }
    Container list(SnapshotWord key) const { return static_cast<Container>(get(key, PickleValue::Kind::List)); }
};

SnapshotRecords::SnapshotRecords()
{
    for (const std::string_view word : snapshotWords)
        m_texts.intern(word);
}

std::uint32_t SnapshotRecords::addText(std::string_view text)
{
    const StringId known = m_texts.find(text);
    return static_cast<std::uint32_t>(known != StringId::None ? known : m_texts.intern(text));
}

std::uint32_t SnapshotRecords::addContainer()
{
    m_contents.push_back(0);
    return static_cast<std::uint32_t>(m_contents.size() - 1);
}

void SnapshotRecords::setContent(Container container, Content content, std::size_t index)
{
    m_contents[container] = static_cast<std::uint32_t>(index << contentBits | static_cast<unsigned>(content));
}

bool SnapshotRecords::appendFrames(Container list, std::span<const PickleValue> items)
{
    m_framesInHand.resize(items.size());
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const auto item = static_cast<Container>(items[index].payload);
        if (items[index].kind != PickleValue::Kind::Dict || contentOf(item) != Content::Frame)
            return false;
        m_framesInHand[index] = indexIn(item);
        hash = (hash + m_framesInHand[index] + 1) * 0x9E3779B97F4A7C15;
    }
    for (;; ++hash) {
        const auto [entry, isNew] =
            m_knownFrameLists.try_emplace(hash, static_cast<FrameList>(m_frameLists.size()));
        if (isNew)
            m_frameLists.push_back(m_framesInHand);
        if (isNew || m_frameLists[entry->second] == m_framesInHand) {
            setContent(list, Content::Frames, entry->second);
            return true;
        }
    }
}

void SnapshotRecords::append(std::uint32_t list, std::span<const PickleValue> items)
{
    // Python adds a thousand items at a time, and a stack's outer frames beyond those tell nothing.
    if (items.empty() || contentOf(list) == Content::Frames)
        return;
    if (contentOf(list) == Content::Nothing && appendFrames(list, items))
        return;
    for (const PickleValue& item : items) {
        if (item.kind != PickleValue::Kind::Dict && item.kind != PickleValue::Kind::List)
            continue;
        if (contentOf(list) != Content::Items) {
            setContent(list, Content::Items, m_items.size());
            m_items.emplace_back();
        }
        m_items[indexIn(list)].push_back(static_cast<Container>(item.payload));
    }
}

std::span<const SnapshotRecords::Container> SnapshotRecords::itemsOf(Container list) const
{
    if (contentOf(list) != Content::Items)
        return {};
    return m_items[indexIn(list)];
}

SnapshotRecords::FrameList SnapshotRecords::framesIn(Container list) const
{
    return contentOf(list) == Content::Frames ? indexIn(list) : 0;
}

std::uint32_t SnapshotRecords::addFrame(const Fields& fields)
{
    const Frame frame{static_cast<StringId>(fields.text(FileKey)), static_cast<StringId>(fields.text(NameKey)),
                      static_cast<std::int64_t>(fields.integer(LineKey))};
    const auto [entry, isNew] = m_knownFrames.try_emplace({frame.file, frame.function, frame.line},
                                                          static_cast<std::uint32_t>(m_frames.size()));
    if (isNew)
        m_frames.push_back(frame);
    return entry->second;
}

void SnapshotRecords::setItems(std::uint32_t dict, std::span<const PickleValue> pairs)
{
    using enum PickleValue::Kind;
    // Writers fill a dict of under a thousand keys at once, so later items are of no record.
    if (contentOf(dict) != Content::Nothing)
        return;
    Fields fields;
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
        if (pairs[at].kind == Text && pairs[at].payload < fields.values.size())
            fields.values[pairs[at].payload] = &pairs[at + 1];
    }
    if (fields.has(ActionKey, Text)) {
        const Action action = actionOfWord(fields.text(ActionKey));
        setContent(dict, Content::Event, m_events.size());
        m_events.push_back({fields.integer(action == Action::OutOfMemory ? DeviceFreeKey : AddrKey),
                            fields.integer(SizeKey), framesIn(fields.list(FramesKey)), action});
    } else if (fields.has(FileKey, Text)) {
        setContent(dict, Content::Frame, addFrame(fields));
    } else if (fields.has(StateKey, Text)) {
        setContent(dict, Content::Block, m_blocks.size());
        m_blocks.push_back(
            {fields.has(AddressKey, Integer) ? std::optional(fields.integer(AddressKey)) : std::nullopt,
             fields.integer(SizeKey),
             fields.integer(fields.has(RequestedKey, Integer) ? RequestedKey : SizeKey),
             framesIn(fields.list(FramesKey)), fields.text(StateKey) == InUseState,
             fields.text(StateKey) == FreeState});
    } else if (fields.has(BlocksKey, List)) {
        setContent(dict, Content::Segment, m_segments.size());
        m_segments.push_back({fields.integer(DeviceKey), fields.integer(AddressKey),
                              fields.integer(TotalSizeKey), fields.list(BlocksKey),
                              fields.integer(ExpandableKey) != 0});
    } else if (fields.has(SegmentsKey, List)) {
        setContent(dict, Content::Root, m_roots.size());
        m_roots.push_back({fields.list(SegmentsKey), fields.list(TracesKey)});
    }
}

} // namespace npuscope
