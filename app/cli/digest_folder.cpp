#include "cli/digest_folder.h"

#include "discovery/find_runs.h"
#include "export/output_file.h"
#include "io/byte_source.h"
#include "job/job_identity.h"
#include "saved/saved_writer.h"
#include "saved/sections.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

constexpr std::string_view digestEnding = ".digest.npuscope";

/// The hash is never zero, since zero stands for no hash.
std::uint64_t storedHashOf(std::string_view text)
{
    return std::uint64_t{1} << 32 | crc32Of(text);
}

JobMarks marksOfDigest(const Capture& digest)
{
    return {digest, digest.devices.empty() ? nullptr : &digest.devices.front()};
}

bool isWhole(const Capture& digest)
{
    return !anyLeavesIncomplete(digest.problems);
}

DigestFolder::Entry readEntry(const Path& file)
{
    if (sizeOf(file) == 0)
        return {file};
    std::string start;
    openFile(file, nullptr)->append(start, savedMagic.size());
    if (!savedMagic.starts_with(start))
        throw OutputError(Message("reduce.not-a-digest", file.string()));
    try {
        Progress progress;
        const RunSource run = findRuns(file, progress).front();
        const CapturePtr digest = readCapture(run, 0, {}, progress);
        if (!run.captures.front().digestOrigin)
            throw OutputError(Message("reduce.not-a-digest", file.string()));
        return {file, digest, *run.captures.front().digestOrigin};
    } catch (const InputError& error) {
        if (error.message.id == "error.saved-newer")
            throw OutputError(error.message);
        return {file};
    }
}

/// Whether both digests are of one recording of one rank, whose files were changed or moved in between.
bool isSameRecording(const DigestFolder::Entry& entry, const Capture& digest, const DigestOrigin& origin)
{
    const Capture& earlier = *entry.digest;
    if (isFailureRecord(earlier))
        return true;
    // More ranks may have arrived since, but none goes away.
    if (digest.leastWorldSize < earlier.leastWorldSize && isWhole(digest))
        return false;
    if (earlier.extent && digest.extent && earlier.extent != digest.extent &&
        !earlier.extent->overlaps(*digest.extent))
        return false;
    if (origin.place == entry.origin.place)
        return true;
    // The job was moved, or the digest does not tell its place.
    return digest.leastWorldSize == earlier.leastWorldSize &&
           (origin.bytes == entry.origin.bytes || !isWhole(earlier) ||
            (entry.origin.place == 0 && marksOfDigest(digest).extent));
}

} // namespace

DigestOrigin originOf(const CaptureSource& source)
{
    // The profiler's settings lie at the top of a rank's folder.
    std::vector<Path> files = listFolder(source.path).files;
    files.insert(files.end(), source.files.begin(), source.files.end());
    files.insert(files.end(), source.spareFiles.begin(), source.spareFiles.end());
    std::string state;
    for (const Path& file : files) {
        std::error_code ignored;
        state += fmt::format("{} {} {}\n", file.string(), sizeOf(file),
                             std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
    }
    return {source.bytes(), storedHashOf(state), storedHashOf(source.path.string())};
}

bool isFailureRecord(const Capture& digest)
{
    return digest.format == "digest";
}

bool DigestFolder::Entry::isCurrent(const DigestOrigin& now) const
{
    return digest && origin.state == now.state && origin.bytes == now.bytes &&
           std::ranges::count(digest->problems, ProblemKind::Unreadable, &Problem::kind) == 0;
}

DigestFolder::DigestFolder(Path folder) : m_folder(std::move(folder))
{
    std::error_code error;
    if (std::filesystem::create_directories(m_folder, error); error)
        throw OutputError(Message("error.unwritable", m_folder.string(), error.message()));
}

DigestFolder::Entry DigestFolder::entryOf(std::size_t rank) const
{
    return readEntry(m_folder / fmt::format("rank-{:05}{}", rank, digestEnding));
}

void DigestFolder::refuseOtherJob(const Capture& digest)
{
    if (m_isOfSameJob)
        return;
    std::vector<Path> files = listFolder(m_folder).files;
    std::erase_if(files, [](const Path& file) { return !nameOf(file).ends_with(digestEnding); });
    // Each task of a launcher checks the folder, so it reads only the first digest and the last.
    if (files.size() > 2)
        files.erase(files.begin() + 1, files.end() - 1);
    for (const Path& file : files) {
        const CapturePtr there = readEntry(file).digest;
        if (const auto why = there ? whyOtherJob(marksOfDigest(*there), marksOfDigest(digest)) : std::nullopt)
            throw OutputError(Message("reduce.other-job", m_folder.string(), nameOf(file), *why));
    }
    m_isOfSameJob = !isFailureRecord(digest);
}

bool DigestFolder::store(const Entry& entry, const Capture& digest, const DigestOrigin& origin)
{
    refuseOtherJob(digest);
    if (entry.digest && !isSameRecording(entry, digest, origin) && !isFailureRecord(digest))
        throw OutputError(Message("reduce.other-recording", m_folder.string(), nameOf(entry.file)));
    const bool losesRank = entry.digest && isFailureRecord(digest) && !isFailureRecord(*entry.digest);
    if (losesRank || (entry.digest && isWhole(*entry.digest) && !isWhole(digest)))
        return false;
    Progress progress;
    OutputFile output(entry.file);
    writeDigest(digest, origin, progress, [&](std::string_view bytes) { output.write(bytes); });
    output.commit();
    return true;
}

} // namespace npuscope
