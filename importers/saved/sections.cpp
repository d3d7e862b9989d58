#include "saved/sections.h"

#include "io/byte_source.h"
#include "io/limits.h"

#include <zstd.h>

#include <cassert>
#include <fstream>
#include <ranges>

namespace npuscope {
namespace {

// A section starts with its checksum, its tag and the size of its frame.
constexpr std::size_t checksumBytes = 4;
constexpr std::size_t sectionHeadBytes = 16;

std::string littleEndian(std::uint64_t value, std::size_t size)
{
    std::string bytes(size, '\0');
    for (std::size_t byte = 0; byte < size; ++byte)
        bytes[byte] = static_cast<char>(value >> 8 * byte);
    return bytes;
}

std::uint64_t fromLittleEndian(std::string_view bytes)
{
    std::uint64_t value = 0;
    for (const char byte : std::views::reverse(bytes))
        value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

std::string checksumOf(std::string_view bytes)
{
    return littleEndian(crc32Of(bytes), checksumBytes);
}

} // namespace

std::string savedHeader(std::uint32_t version)
{
    return std::string(savedMagic) + littleEndian(version, 4);
}

std::string packSection(std::string_view tag, std::string_view content)
{
    assert(tag.size() == 4);
    const int level = content.size() < std::size_t{1} << 20 ? 17 : 6;
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    const std::size_t size = ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), level);
    if (ZSTD_isError(size))
        throw std::bad_alloc();
    const std::string checked = std::string(tag) + littleEndian(size, 8) + frame.substr(0, size);
    return checksumOf(checked) + checked;
}

std::vector<Section> listSections(const Path& file)
{
    std::ifstream stream(file, std::ios::binary);
    const std::uint64_t fileSize = sizeOf(file);
    const std::uint64_t version = fromLittleEndian(bytesAt(stream, savedMagic.size(), 4));
    if (version > versionWithView)
        throw InputError("error.saved-newer", file, version, versionWithView);
    std::vector<Section> sections;
    for (std::uint64_t at = savedHeader().size(); sections.empty() || sections.back().tag != "END ";
         at += sections.back().size) {
        const std::string head = bytesAt(stream, at, sectionHeadBytes);
        if (version == 0 || head.size() < sectionHeadBytes ||
            fromLittleEndian(head.substr(8)) > fileSize - at - sectionHeadBytes)
            throw InputError("error.saved-damaged", file);
        sections.push_back({head.substr(checksumBytes, 4), at,
                            sectionHeadBytes + fromLittleEndian(head.substr(8)),
                            static_cast<std::uint32_t>(version)});
    }
    return sections;
}

std::string readSection(std::istream& file, const Section& section)
{
    // Making a context takes longer than unpacking a section of a digest.
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    if (!context)
        throw std::bad_alloc();
    const std::string bytes = bytesAt(file, section.offset, section.size);
    if (bytes.size() != section.size ||
        !bytes.starts_with(checksumOf(std::string_view(bytes).substr(checksumBytes))))
        throw DamagedSave();
    const std::string_view frame = std::string_view(bytes).substr(sectionHeadBytes);
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    // Columns of a regular job pack far better than any text.
    if (expandsTooFar(frame.size() * 100, size))
        throw DamagedSave();
    std::string content(size, '\0');
    if (ZSTD_decompressDCtx(context.get(), content.data(), content.size(), frame.data(), frame.size()) != size)
        throw DamagedSave();
    return content;
}

} // namespace npuscope
