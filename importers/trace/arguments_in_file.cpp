#include "trace/arguments_in_file.h"

#include <protozero/varint.hpp>

#include <atomic>
#include <fstream>
#include <utility>

namespace npuscope {
namespace {

std::atomic<int> wishesToLeaveArguments = 0;

void rereadEntries(const Path& file, std::uint64_t offset, std::size_t size, std::string_view places,
                   ArgsPacker& packer)
{
    std::string text(size, '\0');
    std::ifstream(file, std::ios::binary)
        .seekg(static_cast<std::streamoff>(offset))
        .read(text.data(), std::ssize(text));
    std::string_view rest = text;
    const char* const end = places.data() + places.size();
    for (const char* place = &places.front(); place != end;) {
        rest.remove_prefix(protozero::decode_varint(&place, end));
        const std::string_view entry = rest.substr(0, protozero::decode_varint(&place, end));
        if (!entry.starts_with('{') || !entry.ends_with('}'))
            throw InputError("error.changed", file);
        packer.add(entry);
        rest.remove_prefix(entry.size());
    }
}

} // namespace

ArgumentsStayInFiles::ArgumentsStayInFiles()
{
    ++wishesToLeaveArguments;
}

ArgumentsStayInFiles::~ArgumentsStayInFiles()
{
    --wishesToLeaveArguments;
}

bool ArgumentsStayInFiles::now()
{
    return wishesToLeaveArguments > 0;
}

std::uint32_t ArgumentPlaces::add(std::string_view entry)
{
    std::array<char, 2 * std::size_t{protozero::max_varint_length}> place;
    int length = protozero::add_varint_to_buffer(place.data(), entry.begin() - m_end);
    length += protozero::add_varint_to_buffer(place.data() + length, entry.size());
    m_places.append(place.data(), length);
    m_end = entry.end();
    ++m_block.count;
    m_block.rereadBytes += entry.size();
    // A block is read whole, often for one entry.
    if (m_end - m_start > 32 << 10)
        closeBlock();
    return ++m_count;
}

void ArgumentPlaces::closeBlock()
{
    const auto size = static_cast<std::size_t>(m_end - m_start);
    m_block.reread = [file = m_file, offset = m_offset, size, places = m_places](ArgsPacker& packer) {
        rereadEntries(*file, offset, size, places, packer);
    };
    m_blocks.push_back(std::exchange(m_block, {}));
    m_offset += size;
    m_start = m_end;
    m_places.clear();
}

std::vector<ArgsBlock> ArgumentPlaces::blocks() &&
{
    if (m_block.count > 0)
        closeBlock();
    return std::move(m_blocks);
}

} // namespace npuscope
