#pragma once

#include "store/attachments.h"

namespace npuscope {

// What two programs of the same version say to each other over ssh. One asks, and the other replies with any
// number of frames of progress and data, and then one that ends the reply.

/// What `npuscope send --check` prints. Only programs that print the same can exchange runs.
inline constexpr std::string_view exchangeVersion = "npuscope " NPUSCOPE_VERSION " exchange 1";

enum class FrameKind : char {
    Request = 'Q',
    /// One byte says how far the reading has come, in hundredths.
    Progress = 'P',
    Data = 'D',
    // Each of the rest ends a reply.
    Done = 'E',
    Failure = 'F',
    /// The files are better copied than read there. The sender has ended, and the shell goes on.
    CopyInstead = 'C'
};

/// A frame starts with its kind, and the size of the rest in eight hexadecimal digits.
inline constexpr std::size_t frameHeadBytes = 9;
inline constexpr std::size_t mostFrameBytes = std::size_t{1} << 20;
std::string frameOf(FrameKind kind, std::string_view content = {});
/// Returns nothing if `head` is no start of a frame.
std::optional<std::size_t> sizeOfFrame(std::string_view head);

struct RemoteRequest {
    enum class Kind : std::uint8_t {
        /// The runs at `path`, found with `options`. The other requests are about these.
        Runs,
        /// The `RunExtras` of a run, read with `options`.
        Extras,
        /// A saved run of one capture, or of its digest.
        Capture,
        Digest
    };

    Kind kind = Kind::Runs;
    std::size_t run = 0;
    std::size_t capture = 0;
    std::string path{};
    RunOptions options{};
};

struct ListedCapture {
    std::string path;
    std::string family;
    std::optional<int> rank;
    std::uint64_t bytes = 0;
};

struct ListedRun {
    std::string name;
    std::string path;
    std::vector<ListedCapture> captures{};
    bool hasLog = false;
    bool isCycle = false;
};

struct RemoteFailure {
    Message message;
    std::vector<Message> details{};
    /// Whether the user's pattern is at fault, and not the input.
    bool isOfPattern = false;
};

/// A reply holds at most one of these.
struct RemoteReply {
    std::vector<ListedRun> runs{};
    RunExtras extras{};
    RemoteFailure failure{};
};

std::string encodeRequest(RemoteRequest request);
std::string encodeReply(RemoteReply reply);
// Both throw `DamagedSave`.
RemoteRequest decodeRequest(std::string_view bytes);
RemoteReply decodeReply(std::string_view bytes);

} // namespace npuscope
