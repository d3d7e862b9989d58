#include "remote/received_runs.h"

#include "io/text_source.h"
#include "logs/pattern_error.h"
#include "remote/exchange.h"
#include "saved/saved_importer.h"
#include "saved/sections.h"

#include <fmt/format.h>

#include <fstream>
#include <mutex>
#include <set>

namespace npuscope {
namespace {

/// Asks for one thing at a time, from any thread. A capture that has come stays in a temporary file.
class Receiver {
public:
    Receiver(std::shared_ptr<SshConnection> connection, Progress& progress)
        : m_connection(std::move(connection)), m_folder(shown(m_connection->place().path))
    {
        // If the sender is killed, the shell must not wait for the requests that were meant for it.
        m_connection->send("npuscope send || exit\n");
        m_isReplyOpen = true;
        receiveReply(0, progress);
    }

    std::string shown(std::string_view path) const { return decodeText(m_connection->place().shown(path)); }

    /// Returns nothing if the files are better copied.
    std::optional<RemoteReply> ask(const RemoteRequest& request, Progress& progress)
    {
        const std::unique_lock turn = waitForTurn(progress);
        const std::optional<std::string> bytes = exchange(request, 0, progress);
        return bytes ? std::optional(decode(*bytes)) : std::nullopt;
    }

    DraftPtr readCapture(const RemoteRequest& request, const ListedCapture& listed, const ReadContext& context)
    {
        const Path file = m_folder.path() /
                          fmt::format("{}-{}-{}", static_cast<int>(request.kind), request.run, request.capture);
        if (const std::unique_lock turn = waitForTurn(context.progress); !m_files.contains(file)) {
            const std::string bytes = exchange(request, listed.bytes, context.progress).value_or("");
            if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
                m_folder.failToWrite({errno, std::generic_category()});
            m_files.insert(file);
        }
        try {
            DraftPtr capture = capturesOfSavedFile(file).front().read(context);
            capture->path = shown(listed.path);
            return capture;
        } catch (const InputError&) {
            refuse();
        }
    }

    [[noreturn]] void refuse() const
    {
        throw InputError("remote.not-understood", shown(m_connection->place().path));
    }

private:
    std::unique_lock<std::timed_mutex> waitForTurn(const Progress& progress)
    {
        std::unique_lock turn(m_mutex, std::defer_lock);
        while (!turn.try_lock_for(std::chrono::milliseconds(100)))
            progress.stopIfCancelled();
        return turn;
    }

    RemoteReply decode(std::string_view bytes) const
    {
        try {
            return decodeReply(bytes);
        } catch (const DamagedSave&) {
            refuse();
        }
    }

    std::optional<std::string> exchange(const RemoteRequest& request, std::uint64_t sourceBytes,
                                        Progress& progress)
    {
        // The reply to a request that was cancelled is still on its way.
        if (m_isReplyOpen)
            receiveReply(0, progress);
        m_connection->send(frameOf(FrameKind::Request, encodeRequest(request)));
        m_isReplyOpen = true;
        auto [end, bytes] = receiveReply(sourceBytes, progress);
        if (end == FrameKind::CopyInstead)
            return std::nullopt;
        if (end == FrameKind::Done)
            return std::move(bytes);
        const RemoteFailure failure = decode(bytes).failure;
        const Message message("remote.on-server", m_connection->place().host, failure.message);
        if (failure.isOfPattern)
            throw PatternError(message, failure.details);
        throw InputError(message);
    }

    std::pair<FrameKind, std::string> receiveReply(std::uint64_t sourceBytes, Progress& progress)
    {
        std::string bytes;
        std::uint64_t reported = 0;
        while (true) {
            const std::optional<std::size_t> size = sizeOfFrame(m_connection->peek(frameHeadBytes, progress));
            if (!size)
                refuse();
            const std::string frame(m_connection->peek(frameHeadBytes + *size, progress));
            m_connection->skip(frame.size());
            const auto kind = static_cast<FrameKind>(frame.front());
            if (kind == FrameKind::Data) {
                bytes.append(frame, frameHeadBytes);
            } else if (kind == FrameKind::Progress) {
                const std::uint64_t done =
                    std::max(reported, sourceBytes / 100 * static_cast<unsigned char>(frame.back()));
                progress.advance(done - std::exchange(reported, done));
            } else if (kind == FrameKind::Done || kind == FrameKind::Failure ||
                       kind == FrameKind::CopyInstead) {
                m_isReplyOpen = false;
                progress.advance(sourceBytes - std::min(sourceBytes, reported));
                return {kind, std::move(bytes)};
            } else {
                refuse();
            }
        }
    }

    std::timed_mutex m_mutex;
    std::shared_ptr<SshConnection> m_connection;
    TemporaryFolder m_folder;
    std::set<Path> m_files;
    bool m_isReplyOpen = false;
};

CaptureSource sourceOfListed(const std::shared_ptr<Receiver>& receiver, const RemoteRequest& request,
                             const ListedCapture& listed)
{
    return {.path = receiver->shown(listed.path),
            .family = listed.family,
            .rank = listed.rank,
            .read = std::bind_front(&Receiver::readCapture, receiver, request, listed),
            .saved = SavedPart{listed.bytes}};
}

/// The logs of a run are shown with their host, so that none is taken for a file of this machine.
void showOnServer(Attachments& attachments, const Receiver& receiver)
{
    for (std::shared_ptr<const TrainingLog>& log : attachments.logs) {
        const auto renamed = std::make_shared<TrainingLog>(*log);
        renamed->path = receiver.shown(log->path);
        log = renamed;
    }
}

} // namespace

std::vector<RunSource> receiveRuns(const std::shared_ptr<SshConnection>& connection, const RunOptions& options,
                                   Progress& progress)
{
    using Kind = RemoteRequest::Kind;
    const auto receiver = std::make_shared<Receiver>(connection, progress);
    const RemoteReply reply =
        receiver->ask({.path = connection->place().path, .options = options}, progress).value_or(RemoteReply());
    std::vector<RunSource> runs;
    for (const ListedRun& listed : reply.runs) {
        const std::size_t number = runs.size();
        RunSource& run = runs.emplace_back(RunSource{.name = decodeText(listed.name),
                                                     .path = receiver->shown(listed.path),
                                                     .hasLog = listed.hasLog,
                                                     .isCycle = listed.isCycle,
                                                     .seeksSideFiles = false});
        for (const ListedCapture& capture : listed.captures) {
            const std::size_t index = run.captures.size();
            run.captures.push_back(sourceOfListed(receiver, {Kind::Capture, number, index}, capture));
            run.captures.back().digest = std::make_shared<const CaptureSource>(
                sourceOfListed(receiver, {Kind::Digest, number, index}, capture));
        }
        run.captures.front().saved->readExtras = [receiver, number](const RunOptions& given,
                                                                    Progress& reading) {
            RunExtras extras = receiver->ask({.kind = Kind::Extras, .run = number, .options = given}, reading)
                                   .value_or(RemoteReply())
                                   .extras;
            showOnServer(extras.attachments, *receiver);
            return extras;
        };
    }
    return runs;
}

} // namespace npuscope
