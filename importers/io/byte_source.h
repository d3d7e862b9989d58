#pragma once

#include "base/progress.h"
#include "io/input_error.h"
#include "store/problem.h"

#include <iosfwd>
#include <limits>
#include <memory>
#include <span>

namespace npuscope {

/// Bytes in order, from a file or a decoder on top of one.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// Fills `buffer`; fewer bytes mean the end. Throws `InputError` and `Cancelled`.
    virtual std::size_t read(std::span<char> buffer) = 0;
    /// Whether the end came early: a compressed stream that is cut off or corrupt.
    virtual bool brokeOff() const { return false; }

    /// The blocks of a text that were found zeroed so far, if any.
    virtual std::optional<Problem> zeroedBlocks() const { return std::nullopt; }

    /// Appends up to `count` bytes to `text`. Returns false at the end.
    bool append(std::string& text, std::size_t count);
    /// Returns the bytes that are left, but no more than `most`.
    std::string readRest(std::size_t most);
};

using SourcePtr = std::unique_ptr<ByteSource>;

/// A text that is made from another source, a piece at a time.
class DerivedSource : public ByteSource {
public:
    explicit DerivedSource(SourcePtr origin) : m_origin(std::move(origin)) {}

    std::size_t read(std::span<char> buffer) final;
    bool brokeOff() const final { return m_isDamaged || m_origin->brokeOff(); }
    std::optional<Problem> zeroedBlocks() const final { return m_origin->zeroedBlocks(); }

protected:
    /// Appends the next piece to `text`. Returns false at the end of `origin`.
    virtual bool addPiece(ByteSource& origin, std::string& text) = 0;
    void setDamaged() { m_isDamaged = true; }

private:
    SourcePtr m_origin;
    std::string m_text;
    bool m_more = true;
    bool m_isDamaged = false;
};

inline constexpr std::uint64_t wholeFile = std::numeric_limits<std::uint64_t>::max();

/// Opens the file's first `mostBytes` as they are. `progress` may be null.
SourcePtr openFile(const Path& path, Progress* progress, std::uint64_t mostBytes = wholeFile);
/// Takes up to `count` bytes from the start of `source` and puts them back.
std::string peek(SourcePtr& source, std::size_t count);
/// Passes the problem of `text.zeroedBlocks()`, if there is one, to `builder`.
void reportZeroedBlocks(const ByteSource& text, auto& builder)
{
    if (const std::optional<Problem> problem = text.zeroedBlocks())
        builder.report(*problem);
}

/// Reads `size` bytes at `offset`, or fewer where the file ends or cannot be read.
std::string bytesAt(std::istream& file, std::uint64_t offset, std::size_t size);

/// The CRC-32 that gzip uses.
std::uint32_t crc32Of(std::string_view bytes);

/// Returns zero if the size cannot be told.
std::uint64_t sizeOf(const Path& file);
std::uint64_t sizeOf(std::span<const Path> files);

inline Problem unreadable(const Path& path, const Message& cause)
{
    return {.kind = ProblemKind::Unreadable, .file = path.string(), .detail = cause};
}

/// Calls `read`. If that finds `file` unusable, this tells `builder` and returns false.
bool readOrReport(const Path& file, auto& builder, const auto& read)
{
    try {
        read();
        return true;
    } catch (const InputError& error) {
        builder.report(unreadable(file, error.message));
        return false;
    }
}

/// `id` is the message that names what `path` lacks.
inline Problem missingStream(const Path& path, std::string_view id)
{
    return {.kind = ProblemKind::MissingStream, .file = path.string(), .detail = Message(id)};
}

} // namespace npuscope
