#include "remote/sending.h"

#include "discovery/find_runs.h"
#include "job/digesting.h"
#include "logs/attach.h"
#include "logs/pattern_error.h"
#include "remote/exchange.h"
#include "saved/saved_writer.h"

#include <future>
#include <istream>
#include <ostream>

namespace npuscope {
namespace {

/// Saved runs are small already. A short log is too, and its lines can then be shown. SQLite cannot read a
/// database that has a log without writing.
bool isBetterCopied(const RunSource& run)
{
    constexpr std::uint64_t mostLogBytes = std::uint64_t{16} << 20;
    if (holdsOnlyAttachments(run))
        return sizeOf(run.attachments) <= mostLogBytes;
    const auto hasLog = [](const Path& file) { return sizeOf(Path(file) += "-wal") > 0; };
    return std::ranges::all_of(run.captures,
                               [](const CaptureSource& capture) { return capture.saved.has_value(); }) ||
           std::ranges::any_of(run.captures, [&](const CaptureSource& capture) {
               return std::ranges::any_of(capture.files, hasLog);
           });
}

ListedRun listingOf(const RunSource& run)
{
    ListedRun listed{.name = run.name, .path = run.path.string(), .hasLog = run.hasLog, .isCycle = run.isCycle};
    for (const CaptureSource& capture : run.captures)
        listed.captures.push_back({capture.path.string(), capture.family, capture.rank, capture.bytes()});
    return listed;
}

class Sender {
public:
    explicit Sender(std::ostream& replies) : m_replies(replies) {}

    /// Returns false if there will be no more replies.
    bool reply(const RemoteRequest& request)
    {
        Progress progress;
        std::future<Answer> working =
            std::async(std::launch::async, [&] { return answerOrFailure(request, progress); });
        while (working.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
            // This also finds out that the asker has gone.
            if (!(m_replies << frameOf(FrameKind::Progress,
                                       std::string(1, static_cast<char>(progress.fraction() * 100)))
                            << std::flush))
                progress.cancel();
        }
        const Answer answer = working.get();
        for (std::size_t sent = 0; sent < answer.data.size(); sent += mostFrameBytes)
            m_replies << frameOf(FrameKind::Data, std::string_view(answer.data).substr(sent, mostFrameBytes));
        m_replies << frameOf(answer.end) << std::flush;
        return answer.end != FrameKind::CopyInstead;
    }

private:
    struct Answer {
        FrameKind end = FrameKind::Done;
        std::string data{};
    };

    Answer answerOrFailure(const RemoteRequest& request, Progress& progress)
    {
        const auto failure = [](const MessageError& error, bool isOfPattern) {
            return Answer{FrameKind::Failure,
                          encodeReply({.failure = {error.message, error.details, isOfPattern}})};
        };
        try {
            return request.kind == RemoteRequest::Kind::Runs ? listRuns(request, progress)
                                                             : read(request, progress);
        } catch (const PatternError& error) {
            return failure(error, true);
        } catch (const MessageError& error) {
            return failure(error, false);
        } catch (const WritingForbidden& refusal) {
            if (request.kind == RemoteRequest::Kind::Runs)
                return {FrameKind::CopyInstead};
            return failure(InputError("remote.needs-copy", refusal.input), false);
        }
    }

    Answer listRuns(const RemoteRequest& request, Progress& progress)
    {
        m_runs = findRuns(request.path, progress, request.options);
        // One of several runs has its logs only when it is found alone. A cycle is found only in its folder.
        for (RunSource& run : m_runs) {
            if (m_runs.size() == 1 || run.isCycle)
                continue;
            if (std::vector<RunSource> alone = findRuns(run.path, progress, request.options);
                alone.size() == 1) {
                alone.front().name = run.name;
                run = std::move(alone.front());
            }
        }
        if (std::ranges::any_of(m_runs, isBetterCopied))
            return {FrameKind::CopyInstead};
        RemoteReply reply;
        std::ranges::transform(m_runs, std::back_inserter(reply.runs), listingOf);
        return {.data = encodeReply(std::move(reply))};
    }

    Answer read(const RemoteRequest& request, Progress& progress) const
    {
        const RunSource& run = m_runs.at(request.run);
        if (request.kind == RemoteRequest::Kind::Extras)
            return {.data = encodeReply({.extras = readExtras(run, request.options, progress)})};
        progress.expect(run.captures.at(request.capture).bytes());
        CapturePtr capture = readCapture(run, request.capture, {}, progress);
        if (request.kind == RemoteRequest::Kind::Digest)
            capture = digestOf(capture, progress);
        Answer answer;
        writeSavedCapture(*capture, progress, [&](std::string_view bytes) { answer.data += bytes; });
        return answer;
    }

    std::ostream& m_replies;
    std::vector<RunSource> m_runs;
};

std::string takeBytes(std::istream& stream, std::size_t count)
{
    std::string bytes(count, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(stream.gcount());
    return bytes;
}

} // namespace

void sendRuns(std::istream& requests, std::ostream& replies)
{
    forbidTemporaryFolders();
    Sender sender(replies);
    // Until this arrives, the shell might take a request for a command.
    replies << frameOf(FrameKind::Done) << std::flush;
    while (const std::optional<std::size_t> size = sizeOfFrame(takeBytes(requests, frameHeadBytes))) {
        if (!sender.reply(decodeRequest(takeBytes(requests, *size))))
            return;
    }
}

} // namespace npuscope
