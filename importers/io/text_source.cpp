#include "io/text_source.h"

#include "base/unicode.h"
#include "io/decompression.h"

#include <iconv.h>

#include <cstdint>
#include <optional>

namespace npuscope {
namespace {

class Utf16Source : public ByteSource {
public:
    Utf16Source(SourcePtr bytes, bool bigEndian) : m_bytes(std::move(bytes)), m_bigEndian(bigEndian) {}

    std::size_t read(std::span<char> buffer) override
    {
        while (m_text.size() < buffer.size() && m_more)
            decodeMore();
        const std::size_t count = m_text.copy(buffer.data(), buffer.size());
        m_text.erase(0, count);
        return count;
    }
    bool brokeOff() const override { return m_bytes->brokeOff(); }

private:
    void decodeMore()
    {
        std::string raw;
        m_more = m_bytes->append(raw, 4096);
        for (std::size_t at = 0; at + 1 < raw.size(); at += 2) {
            const char32_t first = static_cast<unsigned char>(raw[at]);
            const char32_t second = static_cast<unsigned char>(raw[at + 1]);
            const char32_t code = m_bigEndian ? first << 8 | second : second << 8 | first;
            if (code >> 10 == 0x37)
                appendUtf8(m_text, m_high ? 0x10000 + ((m_high & 0x3FFU) << 10 | (code & 0x3FFU)) : 0xFFFD);
            else if (code >> 10 != 0x36)
                appendUtf8(m_text, code);
            m_high = code >> 10 == 0x36 ? code : 0;
        }
    }

    SourcePtr m_bytes;
    bool m_bigEndian;
    bool m_more = true;
    /// The first half of a surrogate pair.
    char32_t m_high = 0;
    std::string m_text;
};

std::optional<std::string> fromGb18030(std::string input)
{
    iconv_t converter = iconv_open("UTF-8", "GB18030");
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        return std::nullopt;
    std::string output(input.size() * 2, '\0');
    char* in = input.data();
    char* out = output.data();
    std::size_t inLeft = input.size();
    std::size_t outLeft = output.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    output.resize(output.size() - outLeft);
    return inLeft == 0 ? std::optional(output) : std::nullopt;
}

} // namespace

SourcePtr openText(const Path& path, Progress* progress)
{
    SourcePtr source = decompressed(openFile(path, progress), path);
    std::string head = peek(source, 4);
    const bool littleMark = head.starts_with("\xff\xfe");
    const bool bigMark = head.starts_with("\xfe\xff");
    if (littleMark || bigMark) {
        source->append(head, 2);
        return std::make_unique<Utf16Source>(std::move(source), bigMark);
    }
    // Without a mark, UTF-16 shows in the zero bytes of its first two characters.
    if (head.size() == 4 && (head[0] == 0) == (head[2] == 0) && (head[1] == 0) == (head[3] == 0) &&
        (head[0] == 0) != (head[1] == 0))
        return std::make_unique<Utf16Source>(std::move(source), head[0] == 0);
    if (head.starts_with("\xef\xbb\xbf"))
        source->append(head, 3);
    return source;
}

std::string textHead(const Path& path, std::size_t count)
{
    std::string head;
    try {
        openText(path, nullptr)->append(head, count);
    } catch (const InputError&) {
        head.clear();
    }
    return head;
}

bool isText(std::string_view head)
{
    const auto isControl = [](char c) { return static_cast<unsigned char>(c) < '\b'; };
    return std::ranges::count_if(head, isControl) <= 2 + std::ssize(head) / 200;
}

std::string decodeText(std::string_view raw)
{
    if (isValidUtf8(raw))
        return std::string(raw);
    if (std::optional<std::string> chinese = fromGb18030(std::string(raw)))
        return *chinese;
    return validUtf8(raw);
}

} // namespace npuscope
