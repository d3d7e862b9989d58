#include "store/packed_args.h"

#include "base/loose_json.h"
#include "base/masking.h"
#include "base/strings.h"
#include "base/unicode.h"

#include <zstd.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <utility>

namespace npuscope {
namespace {

using EntrySize = std::uint32_t;

std::string decompress(const ArgsBlock& block)
{
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    if (!context)
        throw std::bad_alloc();
    std::string text(unpackedSize(block), '\0');
    if (ZSTD_isError(ZSTD_decompressDCtx(context.get(), text.data(), text.size(), block.bytes.data(),
                                         block.bytes.size())))
        text.clear();
    return text;
}

std::string compress(std::string_view text, int level)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    ZSTD_freeCCtx);
    thread_local std::string scratch;
    scratch.resize(std::max(scratch.size(), ZSTD_compressBound(text.size())));
    if (!context)
        throw std::bad_alloc();
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), scratch.data(), scratch.size(), text.data(), text.size(), level);
    if (ZSTD_isError(size))
        throw std::bad_alloc();
    return scratch.substr(0, size);
}

std::vector<std::string_view> entriesOf(std::string_view text)
{
    std::vector<std::string_view> entries;
    for (EntrySize size = 0; text.size() >= sizeof size;
         text.remove_prefix(sizeof size + entries.back().size())) {
        std::memcpy(&size, text.data(), sizeof size);
        entries.push_back(text.substr(sizeof size, size));
    }
    return entries;
}

void appendEntry(std::string& text, std::string_view entry)
{
    const auto size = static_cast<EntrySize>(entry.size());
    text.append(reinterpret_cast<const char*>(&size), sizeof size);
    text.append(entry);
}

std::string maskedCells(std::string_view entry, std::span<const std::string> keys)
{
    std::string cells;
    for (std::size_t index = 0; const std::string_view cell : split(entry, ArgsPacker::cellSeparator)) {
        if (index > 0)
            cells += ArgsPacker::cellSeparator;
        cells += maskedValue(index < keys.size() ? keys[index] : "", cell);
        ++index;
    }
    return cells;
}

/// Appends `entries`, masked. `keys` are those of their block.
void appendMasked(std::string& text, std::string_view entries, std::span<const std::string> keys)
{
    const bool hasDoubtfulKey =
        std::ranges::any_of(keys, [](const std::string& key) { return mayNeedMasking(key + '='); });
    if (!hasDoubtfulKey && !mayNeedMasking(entries)) {
        text += entries;
        return;
    }
    for (const std::string_view entry : entriesOf(entries)) {
        if (keys.empty())
            appendEntry(text, maskedJson(entry));
        else if (hasDoubtfulKey || mayNeedMasking(entry))
            appendEntry(text, maskedCells(entry, keys));
        else
            appendEntry(text, entry);
    }
}

std::string entriesOfRows(const ArgsBlock& block, ArgsFile& file)
{
    const std::string rows = ArgsPacker::unpack(block, file);
    std::string text;
    for (const std::string_view row : entriesOf(rows))
        appendEntry(text, block.entryOfRow(row));
    return text;
}

} // namespace

std::size_t unpackedSize(const ArgsBlock& block)
{
    if (block.reread)
        return block.rereadBytes + block.count * sizeof(EntrySize);
    constexpr std::size_t largest = std::size_t{256} << 20;
    const auto size = ZSTD_getFrameContentSize(block.bytes.data(), block.bytes.size());
    return size <= largest ? size : 0;
}

ArgsBlock joinBlocks(std::span<const ArgsBlock> blocks, int level)
{
    assert(!blocks.empty());
    ArgsBlock joined{.keys = blocks.front().keys};
    std::string text;
    ArgsFile file;
    for (const ArgsBlock& block : blocks) {
        appendMasked(text, block.entryOfRow ? entriesOfRows(block, file) : ArgsPacker::unpack(block, file),
                     joined.keys);
        joined.count += block.count;
    }
    joined.bytes = compress(text, level);
    return joined;
}

std::uint32_t ArgsPacker::add(std::string_view entry)
{
    appendEntry(m_text, entry);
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
    ArgsBlock block{.bytes = compress(m_text, -2), .count = m_count};
    clear();
    return block;
}

std::string ArgsPacker::unpack(const ArgsBlock& block, ArgsFile& file)
{
    if (!block.reread)
        return decompress(block);
    ArgsPacker packer;
    packer.m_text.reserve(unpackedSize(block));
    block.reread(packer, file);
    return std::move(packer.m_text);
}

void PackedArgs::append(ArgsBlock block)
{
    if (block.count == 0)
        return;
    if (block.count > std::numeric_limits<std::uint32_t>::max() - m_total)
        throw std::bad_alloc();
    m_entriesBefore.push_back(m_total);
    m_total += block.count;
    m_blocks.push_back(std::move(block));
}

std::vector<Argument> PackedArgs::unpack(ArgsId id) const
{
    return ArgsCursor(*this).unpack(id);
}

std::size_t PackedArgs::blockOf(ArgsId id) const
{
    return std::ranges::lower_bound(m_entriesBefore, static_cast<std::uint32_t>(id)) - m_entriesBefore.begin() -
           1;
}

std::string_view ArgsCursor::entryOf(ArgsId id)
{
    if (!m_args.holds(id))
        return {};
    const std::size_t number = m_args.blockOf(id);
    const ArgsBlock& block = m_args.m_blocks[number];
    if (std::exchange(m_block, &block) != &block) {
        constexpr std::size_t mostKeptBytes = std::size_t{64} << 20;
        const auto [seen, isNew] = m_seen.try_emplace(&block);
        m_current = seen->second;
        if (!m_current) {
            const auto unpacked = std::make_shared<Unpacked>(Unpacked{ArgsPacker::unpack(block, m_file), {}});
            unpacked->entries = entriesOf(unpacked->text);
            m_current = unpacked;
        }
        if (!isNew && !seen->second && m_keptBytes < mostKeptBytes) {
            m_keptBytes += m_current->text.size();
            seen->second = m_current;
        }
    }
    const std::size_t index = static_cast<std::uint32_t>(id) - 1 - m_args.m_entriesBefore[number];
    if (index >= m_current->entries.size())
        return {};
    if (block.entryOfRow)
        return m_entryOfRow = block.entryOfRow(m_current->entries[index]);
    return m_current->entries[index];
}

// Parsing the members instead takes twice as long on a gigabyte of Python stacks.
std::string_view ArgsCursor::rawValue(ArgsId id, std::string_view key)
{
    const std::string_view entry = entryOf(id);
    for (std::size_t at = entry.find(key); at != std::string_view::npos; at = entry.find(key, at + 1)) {
        // Inside a string, the quote after the key would be escaped.
        std::string_view rest = entry.substr(at + key.size());
        if (!entry.substr(0, at).ends_with('"') || !rest.starts_with('"') ||
            !trimmed(rest.substr(1)).starts_with(':'))
            continue;
        rest = trimmed(trimmed(rest.substr(1)).substr(1));
        if (const std::size_t end = rest.find('"', 1);
            rest.starts_with('"') && end != std::string_view::npos && rest[end - 1] != '\\')
            return rest.substr(1, end - 1);
        std::string_view value;
        LooseJson(rest).value(value);
        return unquoted(value);
    }
    return {};
}

std::vector<Argument> ArgsCursor::unpack(ArgsId id)
{
    const std::string_view entry = entryOf(id);
    if (entry.empty())
        return {};
    const ArgsBlock& block = *m_block;

    std::vector<Argument> arguments;
    if (block.keys.empty()) {
        for (const JsonMember& member : membersOfObject(entry))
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
