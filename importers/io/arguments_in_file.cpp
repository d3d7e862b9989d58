#include "io/arguments_in_file.h"

#include "io/text_source.h"

#include <protozero/varint.hpp>

#include <cassert>
#include <utility>

namespace npuscope {
namespace {

/// The same path, with a new count of owners. Every block is an owner, and threads would fight over one count.
std::shared_ptr<const Path> withOwnCount(const std::shared_ptr<const Path>& path)
{
    return {std::make_shared<std::shared_ptr<const Path>>(path), path.get()};
}

void openUnlessOpen(ArgsFile& file, const std::shared_ptr<const Path>& path)
{
    if (file.path != path || !file.stream)
        file = {path, std::ifstream(*path, std::ios::binary)};
    if (!file.stream)
        throw InputError("error.gone", *path);
}

void rereadEntries(ArgsFile& file, std::uint64_t offset, std::size_t size, std::string_view extents,
                   std::uint32_t checksum, ArgsPacker& packer)
{
    const std::string text = bytesAt(file.stream, offset, size);
    if (text.size() < size || crc32Of(text) != checksum)
        throw InputError("error.changed", *file.path);
    std::string_view rest = text;
    const char* const end = extents.data() + extents.size();
    for (const char* next = &extents.front(); next != end;) {
        rest.remove_prefix(protozero::decode_varint(&next, end));
        const std::string_view entry = rest.substr(0, protozero::decode_varint(&next, end));
        packer.add(entry);
        rest.remove_prefix(entry.size());
    }
}

} // namespace

std::shared_ptr<const Path> keeperOfArguments(const Path& file, const ReadContext& context)
{
    if (context.samplesTraces || sizeOf(file) < context.leavesArgumentsFrom || !isPlainText(file))
        return nullptr;
    return std::make_shared<const Path>(file);
}

ArgumentOffsets::ArgumentOffsets(Entries entries, const std::shared_ptr<const Path>& file, std::uint64_t offset,
                                 std::string_view chunk)
    : m_entries(entries), m_file(withOwnCount(file)), m_offset(offset), m_start(chunk.begin()), m_end(m_start)
{
}

std::uint32_t ArgumentOffsets::add(std::string_view entry)
{
    assert(entry.begin() >= m_end);
    std::array<char, 2 * std::size_t{protozero::max_varint_length}> extent;
    int length = protozero::add_varint_to_buffer(extent.data(), entry.begin() - m_end);
    length += protozero::add_varint_to_buffer(extent.data() + length, entry.size());
    m_extents.append(extent.data(), length);
    m_end = entry.end();
    ++m_block.count;
    m_block.rereadBytes += entry.size();
    // A block is read whole, often for one entry. But each block of a table has a copy of its titles.
    if (m_entries == Entries::JsonObjects && m_end - m_start > 32 << 10)
        closeBlock();
    return ++m_count;
}

void ArgumentOffsets::closeBlock()
{
    const auto size = static_cast<std::size_t>(m_end - m_start);
    m_block.reread = [path = m_file, offset = m_offset, size, extents = m_extents,
                      checksum = crc32Of({m_start, m_end})](ArgsPacker& packer, ArgsFile& file) {
        openUnlessOpen(file, path);
        rereadEntries(file, offset, size, extents, checksum, packer);
    };
    m_blocks.push_back(std::exchange(m_block, {}));
    m_offset += size;
    m_start = m_end;
    m_extents.clear();
}

std::vector<ArgsBlock> ArgumentOffsets::blocks() &&
{
    if (m_block.count > 0)
        closeBlock();
    return std::move(m_blocks);
}

} // namespace npuscope
