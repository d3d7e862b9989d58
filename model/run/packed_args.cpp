#include "run/packed_args.h"

#include "text/loose_json.h"
#include "text/strings.h"
#include "text/unicode.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

namespace npuscope {
namespace {

using EntrySize = std::uint32_t;

std::string decompress(const std::string& bytes)
{
    std::string text(ZSTD_getFrameContentSize(bytes.data(), bytes.size()), '\0');
    if (ZSTD_isError(ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size())))
        throw std::bad_alloc();
    return text;
}

std::string_view entryAt(std::string_view text, std::uint32_t index)
{
    for (;; --index) {
        EntrySize size = 0;
        std::memcpy(&size, text.data(), sizeof size);
        if (index == 0)
            return text.substr(sizeof size, size);
        text.remove_prefix(sizeof size + size);
    }
}

} // namespace

std::uint32_t ArgsPacker::add(std::string_view entry)
{
    const auto size = static_cast<EntrySize>(entry.size());
    m_text.append(reinterpret_cast<const char*>(&size), sizeof size);
    m_text.append(entry);
    return ++m_count;
}

void ArgsPacker::clear()
{
    m_text.clear();
    m_count = 0;
}

ArgsBlock ArgsPacker::pack()
{
    if (m_count == 0)
        return {};
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    ZSTD_freeCCtx);
    thread_local std::string scratch;
    scratch.resize(std::max(scratch.size(), ZSTD_compressBound(m_text.size())));
    if (!context)
        throw std::bad_alloc();
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), scratch.data(), scratch.size(), m_text.data(), m_text.size(), 1);
    if (ZSTD_isError(size))
        throw std::bad_alloc();
    ArgsBlock block{.bytes = scratch.substr(0, size), .count = m_count};
    clear();
    return block;
}

void PackedArgs::append(ArgsBlock block)
{
    if (block.count == 0)
        return;
    m_entriesBefore.push_back(m_total);
    m_total += block.count;
    m_blocks.push_back(std::move(block));
}

std::vector<Argument> PackedArgs::unpack(ArgsId id) const
{
    if (id == ArgsId::None)
        return {};
    const std::uint32_t index = static_cast<std::uint32_t>(id) - 1;
    const auto before = std::ranges::upper_bound(m_entriesBefore, index) - 1;
    const ArgsBlock& block = m_blocks[before - m_entriesBefore.begin()];
    const std::string text = decompress(block.bytes);
    const std::string_view entry = entryAt(text, index - *before);

    std::vector<Argument> arguments;
    if (block.keys.empty()) {
        std::vector<JsonMember> members;
        LooseJson(entry).object(members);
        for (const JsonMember& member : members)
            arguments.push_back(
                {validUtf8(unescapeJson(member.key)), validUtf8(unescapeJson(unquoted(member.value)))});
        return arguments;
    }
    const std::vector<std::string_view> cells = split(entry, ArgsPacker::cellSeparator);
    for (std::size_t cell = 0; cell < std::min(cells.size(), block.keys.size()); ++cell) {
        if (!cells[cell].empty())
            arguments.push_back({block.keys[cell], validUtf8(cells[cell])});
    }
    return arguments;
}

} // namespace npuscope
