#pragma once

#include "store/attachments.h"
#include "store/capture.h"

namespace npuscope {

/// One execution of a job: a capture for each rank.
struct Run {
    std::string name;
    std::string path;
    /// Never empty: a run of attachments alone has one empty capture, of format `log`, `monitor` or
    /// `side-files`.
    std::vector<CapturePtr> captures;
    /// How many ranks of a large job are still to be read.
    std::size_t unreadRanks = 0;
    /// Captures that could not be read.
    std::vector<Problem> failures;
    Attachments attachments;
    RunOptions options;
    /// Keeps the files of an archive on disk, for whatever is read again.
    std::vector<std::shared_ptr<const void>> unpacked;

    const std::string& format() const { return captures.front()->format; }
    bool synthetic() const;
    bool complete() const;
    /// By rank, then id.
    std::vector<DeviceRef> devices() const;
    std::vector<Problem> problems() const;
    std::vector<Message> notes() const;
};

} // namespace npuscope
