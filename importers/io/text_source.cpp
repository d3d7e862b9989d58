#include "io/text_source.h"

#include "base/unicode.h"
#include "io/decompression.h"
#include "io/zero_watch.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <optional>
#include <system_error>

namespace npuscope {
namespace {

/// The smallest block of a disk.
constexpr std::size_t zeroedBlockBytes = 512;

/// Converts from one encoding to another with iconv.
class Transcoder {
public:
    Transcoder(const char* from, const char* to) : m_state(iconv_open(to, from))
    {
        if (reinterpret_cast<std::intptr_t>(m_state) == -1)
            throw std::system_error(errno, std::generic_category(), from);
    }
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;
    ~Transcoder() { iconv_close(m_state); }

    /// Converts the whole characters at the start of `input`, and leaves the rest in it.
    std::string convert(std::string& input)
    {
        std::string output(2 * input.size(), '\0');
        char* in = input.data();
        char* out = output.data();
        std::size_t inLeft = input.size();
        std::size_t outLeft = output.size();
        iconv(m_state, &in, &inLeft, &out, &outLeft);
        input.erase(0, input.size() - inLeft);
        output.resize(output.size() - outLeft);
        return output;
    }

private:
    iconv_t m_state;
};

/// iconv takes the byte order from the mark, and skips what is no character.
class Utf16Source : public DerivedSource {
public:
    using DerivedSource::DerivedSource;

private:
    bool addPiece(ByteSource& bytes, std::string& text) override
    {
        const bool more = bytes.append(m_undecoded, 4096);
        text += m_transcoder.convert(m_undecoded);
        return more;
    }

    Transcoder m_transcoder{"UTF-16", "UTF-8//IGNORE"};
    std::string m_undecoded;
};

class WatchedText : public ByteSource {
public:
    WatchedText(SourcePtr text, const Path& path) : m_text(std::move(text)), m_file(path.string()) {}

    std::size_t read(std::span<char> buffer) override
    {
        const std::size_t count = m_text->read(buffer);
        m_zeros.watch({buffer.data(), count});
        return count;
    }

    bool brokeOff() const override { return m_text->brokeOff(); }
    std::optional<Problem> zeroedBlocks() const override { return m_zeros.problemIn(m_file); }

private:
    SourcePtr m_text;
    std::string m_file;
    /// A stray NUL is no lost block.
    ZeroWatch m_zeros{64};
};

SourcePtr openDecoded(const Path& path, Progress* progress, std::uint64_t mostBytes)
{
    SourcePtr source = decompressed(openFile(path, progress, mostBytes), path);
    std::string head = peek(source, 3);
    if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
        return std::make_unique<Utf16Source>(std::move(source));
    if (head.starts_with("\xef\xbb\xbf"))
        source->append(head, 3);
    return source;
}

} // namespace

SourcePtr openText(const Path& path, Progress* progress, std::uint64_t mostBytes)
{
    return std::make_unique<WatchedText>(openDecoded(path, progress, mostBytes), path);
}

std::string textHead(const Path& path, std::size_t count)
{
    std::string head;
    try {
        openText(path, nullptr)->append(head, count);
    } catch (const InputError&) {
        head.clear();
    }
    head.shrink_to_fit();
    return head;
}

bool isPlainText(const Path& path)
{
    std::string start;
    return openFile(path, nullptr)->append(start, 8) && start == textHead(path, 8);
}

std::string textTail(const Path& path, std::size_t count)
{
    std::string tail;
    try {
        if (isPlainText(path)) {
            const std::uint64_t size = sizeOf(path);
            std::ifstream file(path, std::ios::binary);
            return bytesAt(file, size - std::min<std::uint64_t>(count, size), count);
        }
        for (const SourcePtr source = openText(path, nullptr); source->append(tail, 4 * count);)
            tail.erase(0, tail.size() - count);
    } catch (const InputError&) {
        return {};
    }
    return tail;
}

bool isText(std::string_view head)
{
    // A zeroed block does not make a text binary, so only what comes before one is judged.
    head =
        head.substr(0, std::max<std::size_t>(head.find(std::string(zeroedBlockBytes, '\0')), zeroedBlockBytes));
    // The bell is text, since it ends the sequence that sets a terminal's title.
    const auto isControl = [](char c) { return static_cast<unsigned char>(c) < '\a'; };
    return std::ranges::count_if(head, isControl) <= 2 + std::ssize(head) / 200;
}

std::string decodeText(std::string_view raw)
{
    if (isValidUtf8(raw))
        return std::string(raw);
    std::string rest(raw);
    const std::string chinese = Transcoder("GB18030", "UTF-8").convert(rest);
    return rest.empty() ? chinese : validUtf8(raw);
}

} // namespace npuscope
