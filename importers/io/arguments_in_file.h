#pragma once

#include "io/input_error.h"
#include "io/read_context.h"
#include "store/packed_args.h"

namespace npuscope {

/// The file in which its arguments are to stay, or null if they are to be packed.
std::shared_ptr<const Path> keeperOfArguments(const Path& file, const ReadContext& context);

/// Notes where the arguments of one chunk's events lie, in place of an `ArgsPacker`.
class ArgumentOffsets {
public:
    enum class Entries : std::uint8_t { JsonObjects, TableRows };

    /// `chunk` is what `file` holds from `offset` on.
    ArgumentOffsets(Entries entries, const std::shared_ptr<const Path>& file, std::uint64_t offset,
                    std::string_view chunk);

    /// `entry` lies in the chunk, after the one before. Returns its number in the chunk, from 1.
    std::uint32_t add(std::string_view entry);
    /// Returns the blocks. Reading one of them throws `InputError` if the file no longer holds it.
    std::vector<ArgsBlock> blocks() &&;

private:
    void closeBlock();

    Entries m_entries;
    std::shared_ptr<const Path> m_file;
    std::vector<ArgsBlock> m_blocks;
    std::uint32_t m_count = 0;

    // The members from here on describe the block that is being filled.
    ArgsBlock m_block;
    std::uint64_t m_offset;
    std::string_view::const_iterator m_start;
    std::string_view::const_iterator m_end;
    /// Two varints for each entry: the bytes between it and the entry before, and its own size.
    std::string m_extents;
};

} // namespace npuscope
