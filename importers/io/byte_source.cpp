#include "io/byte_source.h"

#include <cerrno>
#include <cstdio>
#include <isa-l/crc.h>
#include <istream>
#include <system_error>

namespace npuscope {
namespace {

class FileSource : public ByteSource {
public:
    FileSource(Path path, Progress* progress, std::uint64_t mostBytes)
        : m_path(std::move(path)), m_progress(progress), m_bytesLeft(mostBytes)
    {
        // Opening a pipe or a device could wait for ever.
        std::error_code error;
        if (std::filesystem::is_other(m_path, error))
            throw InputError("error.not-a-file", m_path);
        m_file.reset(std::fopen(m_path.string().c_str(), "rb"));
        if (!m_file)
            fail();
    }

    std::size_t read(std::span<char> buffer) override
    {
        const std::size_t count =
            std::fread(buffer.data(), 1, std::min<std::uint64_t>(buffer.size(), m_bytesLeft), m_file.get());
        m_bytesLeft -= count;
        if (std::ferror(m_file.get()))
            fail();
        if (m_progress)
            m_progress->advance(count);
        return count;
    }

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    [[noreturn]] void fail() const
    {
        const std::string cause = std::generic_category().message(errno);
        throw InputError("error.unreadable", m_path, cause);
    }

    Path m_path;
    Progress* m_progress;
    std::uint64_t m_bytesLeft;
    std::unique_ptr<std::FILE, Closer> m_file;
};

class PrefixedSource : public ByteSource {
public:
    PrefixedSource(std::string prefix, SourcePtr rest) : m_prefix(std::move(prefix)), m_rest(std::move(rest)) {}

    std::size_t read(std::span<char> buffer) override
    {
        const std::size_t count = m_prefix.copy(buffer.data(), buffer.size(), m_used);
        m_used += count;
        return count == buffer.size() ? count : count + m_rest->read(buffer.subspan(count));
    }
    bool brokeOff() const override { return m_rest->brokeOff(); }

private:
    std::string m_prefix;
    std::size_t m_used = 0;
    SourcePtr m_rest;
};

} // namespace

bool ByteSource::append(std::string& text, std::size_t count)
{
    const std::size_t before = text.size();
    text.resize(before + count);
    text.resize(before + read({text.data() + before, count}));
    return text.size() == before + count;
}

std::string ByteSource::readRest(std::size_t most)
{
    std::string text;
    for (bool more = true; more && text.size() < most;)
        more = append(text, std::min<std::size_t>(most - text.size(), 64 << 10));
    return text;
}

std::size_t DerivedSource::read(std::span<char> buffer)
{
    while (m_more && m_text.size() < buffer.size())
        m_more = addPiece(*m_origin, m_text);
    const std::size_t count = m_text.copy(buffer.data(), buffer.size());
    m_text.erase(0, count);
    return count;
}

SourcePtr openFile(const Path& path, Progress* progress, std::uint64_t mostBytes)
{
    return std::make_unique<FileSource>(path, progress, mostBytes);
}

std::string peek(SourcePtr& source, std::size_t count)
{
    std::string head;
    source->append(head, count);
    source = std::make_unique<PrefixedSource>(head, std::move(source));
    return head;
}

std::string bytesAt(std::istream& file, std::uint64_t offset, std::size_t size)
{
    std::string bytes(size, '\0');
    bytes.resize(
        file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

std::uint32_t crc32Of(std::string_view bytes)
{
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::uint64_t sizeOf(const Path& file)
{
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    return error ? 0 : size;
}

std::uint64_t sizeOf(std::span<const Path> files)
{
    std::uint64_t total = 0;
    for (const Path& file : files)
        total += sizeOf(file);
    return total;
}

} // namespace npuscope
