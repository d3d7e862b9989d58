#pragma once

#include "base/number_map.h"
#include "base/string_pool.h"
#include "snapshot/pickle.h"

#include <deque>
#include <map>
#include <tuple>

namespace npuscope {

/// The records of a memory snapshot, taken from its pickle as that is read. Each dict is reduced to the known
/// keys once it is filled, and equal lists of frames are held once, so they take less memory than the file.
class SnapshotRecords : public PickleBuilder {
public:
    /// The number of a container of the pickle. Zero stands for one that is absent.
    using Container = std::uint32_t;
    /// The number of a distinct list of frames. Zero is the empty list.
    using FrameList = std::uint32_t;

    enum class Action : std::uint8_t { Other, Allocate, Free, Reserve, Release, OutOfMemory };
    struct Frame {
        StringId file{};
        StringId function{};
        std::int64_t line = 0;
    };
    struct Event {
        /// For `OutOfMemory` this holds the bytes that the device had free.
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        FrameList frames = 0;
        Action action = Action::Other;
    };
    struct Block {
        /// Early versions leave it out, and the blocks of a segment then follow each other.
        std::optional<std::uint64_t> address;
        std::uint64_t size = 0;
        std::uint64_t requested = 0;
        FrameList frames = 0;
        bool isInUse = false;
        bool isFree = false;
    };
    struct Segment {
        std::uint64_t device = 0;
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        Container blocks = 0;
        bool isExpandable = false;
    };
    struct Root {
        Container segments = 0;
        Container traces = 0;
    };

    SnapshotRecords();

    std::uint32_t addText(std::string_view text) override;
    std::uint32_t addContainer() override;
    void append(std::uint32_t list, std::span<const PickleValue> items) override;
    void setItems(std::uint32_t dict, std::span<const PickleValue> pairs) override;

    /// The containers in a list. It is empty for anything else, and for a list of frames.
    std::span<const Container> itemsOf(Container list) const;
    // Each returns null if the container is no such record.
    const Root* rootIn(Container dict) const { return find(m_roots, dict, Content::Root); }
    const Segment* segmentIn(Container dict) const { return find(m_segments, dict, Content::Segment); }
    const Block* blockIn(Container dict) const { return find(m_blocks, dict, Content::Block); }
    const Event* eventIn(Container dict) const { return find(m_events, dict, Content::Event); }

    std::size_t containerCount() const { return m_contents.size(); }
    /// The frames are innermost first, as indices in `frames`.
    std::span<const std::uint32_t> framesOf(FrameList list) const { return m_frameLists[list]; }
    std::size_t frameListCount() const { return m_frameLists.size(); }
    const std::vector<Frame>& frames() const { return m_frames; }
    const StringPool& texts() const { return m_texts; }

private:
    /// A container's entry in `m_contents` has one of these in its low bits, and an index above them.
    enum class Content : std::uint8_t { Nothing, Frame, Event, Block, Segment, Root, Frames, Items };
    static constexpr unsigned contentBits = 3;
    struct Fields;

    Content contentOf(Container container) const
    {
        return static_cast<Content>(m_contents[container] & ((1U << contentBits) - 1));
    }
    std::uint32_t indexIn(Container container) const { return m_contents[container] >> contentBits; }
    void setContent(Container container, Content content, std::size_t index);
    template <class Records>
    const typename Records::value_type* find(const Records& records, Container dict, Content content) const
    {
        return contentOf(dict) == content ? &records[indexIn(dict)] : nullptr;
    }
    /// Returns false unless all items are frames.
    bool appendFrames(Container list, std::span<const PickleValue> items);
    FrameList framesIn(Container list) const;
    std::uint32_t addFrame(const Fields& fields);

    StringPool m_texts;
    std::vector<std::uint32_t> m_contents{0};
    std::vector<Frame> m_frames;
    std::map<std::tuple<StringId, StringId, std::int64_t>, std::uint32_t> m_knownFrames;
    std::vector<std::vector<std::uint32_t>> m_frameLists{1};
    /// The key is a hash of the list. If two lists have the same, the later is kept under the next key.
    NumberMap<FrameList> m_knownFrameLists;
    std::vector<std::uint32_t> m_framesInHand;
    /// These grow without being copied.
    std::deque<Event> m_events;
    std::deque<Block> m_blocks;
    std::vector<Segment> m_segments;
    std::vector<Root> m_roots;
    std::vector<std::vector<Container>> m_items;
};

} // namespace npuscope
