#include "trace/trace_sample.h"

#include "trace/chunk_cutter.h"

#include <cmath>
#include <fstream>
#include <numbers>

namespace npuscope {
namespace {

/// A spinning disk finds that many places in a few seconds.
constexpr std::uint64_t pieceCount = 256;
constexpr std::uint64_t largestPiece = 512 << 10;

class TraceSample : public ByteSource {
public:
    TraceSample(const Path& path, Progress& progress)
        : m_file(path, std::ios::binary), m_fileBytes(sizeOf(path)), m_progress(progress)
    {
    }

    std::size_t read(std::span<char> buffer) override
    {
        std::size_t count = 0;
        while (count < buffer.size() && (!m_unread.empty() || m_nextPiece < pieceCount)) {
            if (m_unread.empty())
                readPiece(m_nextPiece++);
            const std::size_t copied = m_unread.copy(buffer.data() + count, buffer.size() - count);
            m_unread.remove_prefix(copied);
            count += copied;
        }
        return count;
    }

private:
    void readPiece(std::uint64_t number)
    {
        m_progress.stopIfCancelled();
        const bool isLast = number + 1 == pieceCount;
        const std::uint64_t size = bytesOfSample(m_fileBytes) / pieceCount;
        const std::uint64_t stride = m_fileBytes / pieceCount;
        // Evenly spaced pieces could all meet the same part of a step.
        const double shift = std::fmod(static_cast<double>(number) * std::numbers::phi, 1);
        const std::uint64_t offset =
            number * stride + static_cast<std::uint64_t>(shift * static_cast<double>(stride - size));
        m_piece = bytesAt(m_file, isLast ? m_fileBytes - size : offset, size);
        m_unread = m_piece;
        if (number > 0)
            m_unread.remove_prefix(firstEventStart(m_unread));
        if (!isLast)
            m_unread = m_unread.substr(0, lastEventStart(m_unread));
    }

    std::ifstream m_file;
    std::uint64_t m_fileBytes;
    Progress& m_progress;
    std::uint64_t m_nextPiece = 0;
    std::string m_piece;
    std::string_view m_unread;
};

} // namespace

SourcePtr openSampleOfTrace(const Path& path, Progress& progress)
{
    return std::make_unique<TraceSample>(path, progress);
}

std::uint64_t bytesOfSample(std::uint64_t traceBytes)
{
    return std::min(traceBytes / 4 / pieceCount, largestPiece) * pieceCount;
}

} // namespace npuscope
