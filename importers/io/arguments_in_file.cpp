#include "io/arguments_in_file.h"

#include "io/byte_source.h"

#include <protozero/varint.hpp>

#include <fstream>
#include <utility>

namespace npuscope {
namespace {

thread_local bool argumentsStay = false;

void rereadEntries(const Path& file, std::uint64_t offset, std::size_t size, std::string_view places,
                   bool areJson, ArgsPacker& packer)
{
    std::ifstream stream(file, std::ios::binary);
    const std::string text = bytesAt(stream, offset, size);
    if (text.size() < size)
        throw InputError("error.changed", file);
    std::string_view rest = text;
    const char* const end = places.data() + places.size();
    for (const char* place = &places.front(); place != end;) {
        rest.remove_prefix(protozero::decode_varint(&place, end));
        const std::string_view entry = rest.substr(0, protozero::decode_varint(&place, end));
        if (areJson && !(entry.starts_with('{') && entry.ends_with('}')))
            throw InputError("error.changed", file);
        packer.add(entry);
        rest.remove_prefix(entry.size());
    }
}

} // namespace

ArgumentsStayInFiles::ArgumentsStayInFiles(bool wanted) : m_outer(std::exchange(argumentsStay, wanted)) {}

ArgumentsStayInFiles::~ArgumentsStayInFiles()
{
    argumentsStay = m_outer;
}

bool ArgumentsStayInFiles::now()
{
    return argumentsStay;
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
    // A block is read whole, often for one entry. But each block of a table has a copy of its titles.
    if (m_entries == Entries::JsonObjects && m_end - m_start > 32 << 10)
        closeBlock();
    return ++m_count;
}

void ArgumentPlaces::closeBlock()
{
    const auto size = static_cast<std::size_t>(m_end - m_start);
    m_block.reread = [file = m_file, offset = m_offset, size, places = m_places,
                      areJson = m_entries == Entries::JsonObjects](ArgsPacker& packer) {
        rereadEntries(*file, offset, size, places, areJson, packer);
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
