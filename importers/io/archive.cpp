#include "io/archive.h"

#include "base/strings.h"
#include "io/decompression.h"
#include "io/limits.h"
#include "io/text_source.h"
#include "platform/system.h"

#include <archive.h>
#include <archive_entry.h>

#include <cerrno>
#include <fstream>

namespace npuscope {
namespace {

/// A path is wide on Windows, where only that spelling may be long.
template <class Character>
int openArchiveFile(archive* reader, const Character* path, std::size_t blockBytes)
{
    if constexpr (std::is_same_v<Character, wchar_t>)
        return archive_read_open_filename_w(reader, path, blockBytes);
    else
        return archive_read_open_filename(reader, path, blockBytes);
}

using ArchiveReader = std::unique_ptr<archive, decltype(&archive_read_free)>;

/// Blocks are small, because libarchive drops what it had decoded in a call that meets damage.
constexpr std::size_t archiveBlockBytes = std::size_t{32} << 10;

[[noreturn]] void refuseAsDamaged(const Path& file, archive* reader)
{
    const char* cause = archive_error_string(reader);
    throw InputError("error.archive-damaged", file, cause ? cause : "?");
}

ArchiveReader openArchive(const Path& file)
{
    ArchiveReader reader(archive_read_new(), archive_read_free);
    if (!reader)
        throw std::bad_alloc();
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_zstd, archive_read_support_filter_xz,
          archive_read_support_filter_bzip2, archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_7zip, archive_read_support_format_raw})
        support(reader.get());
    if (openArchiveFile(reader.get(), file.c_str(), archiveBlockBytes) != ARCHIVE_OK)
        refuseAsDamaged(file, reader.get());
    return reader;
}

/// Reads only the headers, which is far quicker than creating the files.
void refuseTooManyEntries(const Path& file, Progress& progress)
{
    const ArchiveReader reader = openArchive(file);
    const std::uint64_t packed = sizeOf(file);
    std::uint64_t unpacked = 0;
    archive_entry* entry = nullptr;
    for (std::size_t entries = 1;; ++entries) {
        if (const int status = archive_read_next_header(reader.get(), &entry);
            status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return;
        progress.stopIfCancelled();
        if (entries > mostArchiveEntries)
            throw InputError("error.too-many-entries", file, asCount(mostArchiveEntries));
        // To pass over an entry of a compressed tar is to decompress it.
        unpacked += static_cast<std::uint64_t>(archive_entry_size(entry));
        if (expandsTooFar(packed, unpacked))
            throw InputError("error.expands-too-far", file, largestExpansion);
    }
}

class Unpacker {
public:
    Unpacker(Mount& mount, Progress& progress) : m_mount(mount), m_progress(progress) {}

    void unpack()
    {
        archive_entry* entry = nullptr;
        std::size_t entries = 0;
        int status = ARCHIVE_OK;
        while ((status = archive_read_next_header(m_reader.get(), &entry)) == ARCHIVE_OK ||
               status == ARCHIVE_WARN) {
            // Counting reads the archive once more, which few archives need.
            if (constexpr std::size_t manyEntries = 5000; ++entries == manyEntries)
                refuseTooManyEntries(m_mount.archive, m_progress);
            account(0);
            if (archive_entry_is_encrypted(entry) != 0)
                throw InputError("error.archive-locked", m_mount.archive);
            // A hard link in a tar has no file type of its own.
            const char* sameAs = archive_entry_hardlink(entry);
            if (const Path name = nameOfEntry(entry);
                !name.empty() && (sameAs || archive_entry_filetype(entry) == AE_IFREG))
                unpackEntry(name, sameAs);
        }
        if (status != ARCHIVE_EOF && m_unpacked == 0)
            refuseAsDamaged(m_mount.archive, m_reader.get());
        if (status != ARCHIVE_EOF)
            m_mount.problems.push_back(
                {ProblemKind::Truncated, m_mount.archive.string(), Position::byte(m_packed)});
    }

private:
    /// libarchive tells an unknown method from damage only by its text, which ends in "(9: deflation-64-bit)"
    /// or the like.
    void refuseUnknownMethod() const
    {
        const char* cause = archive_error_string(m_reader.get());
        const std::string_view text = cause ? cause : "";
        if (!text.starts_with("Unsupported ZIP compression method"))
            return;
        const std::string_view method = text.substr(text.find('(') + 1, text.rfind(')') - text.find('(') - 1);
        throw InputError("error.archive-method", m_mount.archive,
                         contains(method, "deflation-64") ? "Deflate64" : method);
    }

    bool isOneFile() const { return archive_format(m_reader.get()) == ARCHIVE_FORMAT_RAW; }

    Path nameOfEntry(archive_entry* entry) const
    {
        if (isOneFile() && archive_filter_count(m_reader.get()) < 2)
            throw InputError("error.archive-damaged", m_mount.archive, Message("archive.no-entry"));
        if (isOneFile())
            return m_mount.archive.stem();
        const char* name = archive_entry_pathname(entry);
        return safeEntryName(name ? name : "unnamed-" + std::to_string(m_packed));
    }

    void account(std::uint64_t bytes)
    {
        const auto packed = static_cast<std::uint64_t>(archive_filter_bytes(m_reader.get(), -1));
        m_progress.advance(packed - std::min(packed, m_packed));
        m_packed = packed;
        m_unpacked += bytes;
        if (expandsTooFar(m_packed, m_unpacked))
            throw InputError("error.expands-too-far", m_mount.archive, largestExpansion);
    }

    void unpackEntry(const Path& name, const char* sameAs)
    {
        if (std::distance(name.begin(), name.end()) > deepestFolder)
            throw InputError("error.folder-too-deep", m_mount.archive, deepestFolder);
        const Path target = m_mount.folder / name;
        std::error_code error;
        std::filesystem::create_directories(target.parent_path(), error);
        if (sameAs) {
            std::filesystem::create_hard_link(m_mount.folder / safeEntryName(sameAs), target, error);
            return;
        }
        std::ofstream out(target, std::ios::binary);
        // The name is too long, or is also a folder's.
        if (!out && errno != ENOSPC) {
            m_mount.problems.push_back({ProblemKind::BadRecord, (m_mount.archive / name).string()});
            return;
        }
        la_ssize_t count = 0;
        std::uint64_t written = 0;
        while (out && (count = archive_read_data(m_reader.get(), m_block.data(), m_block.size())) > 0) {
            account(count);
            out.write(m_block.data(), count);
            written += count;
        }
        if (!out.flush())
            m_mount.temporary.failToWrite({errno, std::generic_category()});
        if (count < 0) {
            refuseUnknownMethod();
            m_mount.problems.push_back(
                {ProblemKind::Truncated, (m_mount.archive / name).string(), Position::byte(written)});
        }
    }

    /// libarchive gives no name that the thread's locale cannot spell.
    const std::shared_ptr<void> m_locale = useUtf8Locale();
    Mount& m_mount;
    Progress& m_progress;
    ArchiveReader m_reader = openArchive(m_mount.archive);
    std::string m_block = std::string(archiveBlockBytes, '\0');
    std::uint64_t m_packed = 0;
    std::uint64_t m_unpacked = 0;
};

} // namespace

bool isArchive(const Path& file, std::string_view head)
{
    constexpr std::string_view starts[] = {"PK\x03\x04", "7z\xbc\xaf\x27\x1c",
                                           "\xfd"
                                           "7zXZ"};
    if (std::ranges::any_of(starts, [&](std::string_view start) { return head.starts_with(start); }) ||
        (head.starts_with("BZh") && head.substr(std::min<std::size_t>(4, head.size())).starts_with("1AY&SY")) ||
        (head.size() > 262 && head.substr(257, 5) == "ustar"))
        return true;
    return !head.empty() && !isText(head) && isCompressed(openFile(file, nullptr)->readRest(4));
}

Path safeEntryName(std::string_view raw)
{
    // The name is decoded first, since in GBK the second byte of a character can be a backslash.
    const std::string name = replaced(decodeText(raw), "\\", "/");
    // There a colon would name a drive or a stream of a file.
    constexpr bool isOnWindows = Path::preferred_separator != '/';
    Path safe;
    for (const std::string_view part : split(name, '/')) {
        if (part == "__MACOSX" || part.starts_with("._"))
            return {};
        // Windows drops the spaces that end a name, so ".. " could lead up too.
        if (part.find_first_not_of(". ") != std::string_view::npos)
            safe /= isOnWindows ? replaced(part, ":", "_") : std::string(part);
    }
    return safe;
}

std::shared_ptr<Mount> mountArchive(const Path& file, Progress& progress)
{
    auto mount = std::make_shared<Mount>(file);
    progress.expect(sizeOf(file));
    if (std::error_code error; !std::filesystem::create_directory(mount->folder, error))
        mount->temporary.failToWrite(error);
    Unpacker(*mount, progress).unpack();
    return mount;
}

} // namespace npuscope
