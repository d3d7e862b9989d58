#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

enum class ArgsId : std::uint32_t { None = 0 };

struct Argument {
    std::string key;
    std::string value;

    bool operator==(const Argument&) const = default;
};

class ArgsPacker;

/// The file that a block was last read from. It stays open for the next block.
struct ArgsFile {
    std::shared_ptr<const std::filesystem::path> path;
    std::ifstream stream;
};

/// The arguments of some hundred events, compressed together.
struct ArgsBlock {
    std::string bytes;
    std::uint32_t count = 0;
    /// With keys, an entry is their values joined by `ArgsPacker::cellSeparator`; without, a JSON object.
    std::vector<std::string> keys;
    /// Set in place of `bytes` where the entries were left in their file. It adds them to a packer.
    std::function<void(ArgsPacker&, ArgsFile&)> reread;
    /// The total size of the entries that `reread` adds.
    std::size_t rereadBytes = 0;
    /// Makes the entry of one row. It is set where `reread` adds the rows of a table.
    std::function<std::string(std::string_view row)> entryOfRow;
};

/// Collects entries and compresses them into a block. One for each thread.
class ArgsPacker {
public:
    static constexpr char cellSeparator = '\x1f';

    /// Returns the entry's number within the block, from 1.
    std::uint32_t add(std::string_view entry);
    std::size_t pendingBytes() const { return m_text.size(); }
    void clear();
    /// Compresses what was added and starts afresh.
    ArgsBlock pack();
    /// What `block` holds, uncompressed, and before any `entryOfRow`. Empty for one that is damaged, as one
    /// from a saved file can be.
    static std::string unpack(const ArgsBlock& block, ArgsFile& file);

private:
    std::string m_text;
    std::uint32_t m_count = 0;
};

/// One block with the entries of several that have the same keys, compressed at `level`.
ArgsBlock joinBlocks(std::span<const ArgsBlock> blocks, int level);
std::size_t unpackedSize(const ArgsBlock& block);

/// Arguments that are shown for one event at a time and so stay compressed until then.
class PackedArgs {
public:
    /// The id that entry `number` of the next appended block will have.
    ArgsId nextId(std::uint32_t number) const { return number == 0 ? ArgsId::None : ArgsId{m_total + number}; }
    void append(ArgsBlock block);
    /// Decompresses one block: well under a millisecond.
    std::vector<Argument> unpack(ArgsId id) const;
    const std::vector<ArgsBlock>& blocks() const { return m_blocks; }
    /// Whether the entry is a JSON object, not the cells of a row. It unpacks nothing.
    bool isJson(ArgsId id) const { return holds(id) && m_blocks[blockOf(id)].keys.empty(); }

private:
    friend class ArgsCursor;

    bool holds(ArgsId id) const { return id != ArgsId::None && static_cast<std::uint32_t>(id) <= m_total; }
    std::size_t blockOf(ArgsId id) const;

    std::vector<ArgsBlock> m_blocks;
    std::vector<std::uint32_t> m_entriesBefore;
    std::uint32_t m_total = 0;
};

/// Unpacks the arguments of many events. It keeps the block that it last needed and, within a limit, those that
/// it has had to come back to.
class ArgsCursor {
public:
    explicit ArgsCursor(const PackedArgs& args) : m_args(args) {}

    std::vector<Argument> unpack(ArgsId id);
    /// One value of an entry that is JSON, still escaped. Valid until the next call.
    std::string_view rawValue(ArgsId id, std::string_view key);

private:
    /// Returns an entry, and makes the block that holds it the current one.
    std::string_view entryOf(ArgsId id);

    struct Unpacked {
        std::string text;
        std::vector<std::string_view> entries;
    };

    const PackedArgs& m_args;
    ArgsFile m_file;
    const ArgsBlock* m_block = nullptr;
    std::shared_ptr<const Unpacked> m_current;
    /// The blocks that were needed so far. The value is null for a block that was needed only once.
    std::map<const ArgsBlock*, std::shared_ptr<const Unpacked>> m_seen;
    std::size_t m_keptBytes = 0;
    std::string m_entryOfRow;
};

} // namespace npuscope
