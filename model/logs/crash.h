#pragma once

#include "store/attachments.h"

namespace npuscope {

/// The figures of an allocator's "out of memory", in bytes.
struct MemoryShortage {
    std::int64_t capacity = 0;
    std::int64_t reserved = 0;
    std::int64_t free = 0;
    /// Whether reserved memory that is not in use would have served the request.
    bool isFragmented = false;
    std::int64_t asked = 0;
    std::int64_t allocated = 0;

    std::int64_t elsewhere() const { return capacity - reserved - free; }
    /// The driver and the collectives take a few GB of any device.
    bool isHeldElsewhere() const { return elsewhere() * 10 > capacity * 3; }
};

/// Why a job failed, by the signatures of `resources/knowledge/crashes.json`.
struct Crash {
    Ending ending = Ending::Crashed;
    /// The line that says the cause, as against wrappers and echoes. Its rank may come from a line near it.
    ErrorLine cause;
    /// This is false if the log has only wrappers.
    bool statesCause = true;
    /// CANN's code, such as "EZ1001", and the runtime's number, such as "161002". Either may be empty.
    std::string code;
    std::string number;
    /// The reason, in the log's own words if no signature fits. The meaning is then empty.
    Message title;
    Message meaning;
    /// What else the report says: the op, the kernel, the rank and the vendor's own advice.
    std::vector<Message> details;
    /// The remedies that can apply, each marked with what it rests on.
    std::vector<Message> remedies;
    /// Whether the line that has the code also says why.
    bool isExplained = false;
    /// Whether this process only waited for a rank that failed.
    bool isEcho = false;
    bool isOfMemory = false;
    std::optional<MemoryShortage> shortage;
};

/// `log` is the one that has the failure. Without it no remedy is chosen for the kind of job.
Crash explainCrash(const LogFailure& failure, const TrainingLog* log = nullptr, bool hasAllRanks = false);

/// Whether healthy jobs print the line too, as they exit.
bool isExitNoise(std::string_view text);

inline Message describeSurvived(const LogMessage& errors)
{
    return countedMessage("failure.survived", static_cast<std::int64_t>(errors.count), errors.firstLine,
                          errors.text);
}

struct FirstFailure {
    /// The log that failed first, or null if none failed.
    std::shared_ptr<const TrainingLog> log;
    std::size_t failed = 0;
    /// Whether the times show that it was the first, or the other failures are only echoes.
    bool isCertain = false;
};

FirstFailure findFirstFailure(std::span<const std::shared_ptr<const TrainingLog>> logs);

} // namespace npuscope
