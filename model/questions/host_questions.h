#pragma once

#include "present/table.h"
#include "questions/subject.h"

namespace npuscope {

struct HostRequest {
    /// The stretch to list. Without one, host calls are of the whole capture and idle time of the typical step.
    std::optional<TimeRange> range;
    /// Takes the rows whose name holds this, in any case. Shares stay those of the whole table.
    std::string text;
    /// Some rows are named by a phrase, in which `text` is sought as the user reads it.
    Translator translate{};
};

struct HostAnswer {
    Table table;
    /// Host calls have the longest call of each row, and idle time has its longest gap.
    std::vector<SliceRef> calls;
    std::vector<TimeRange> gaps;
    /// Whether the table had any row before it was filtered.
    bool hasAnyRow = false;
};

/// The calls on the host by their self time.
HostAnswer askHostCalls(const Subject& subject, const HostRequest& request);

/// The device's idle time by the host call that caused it. Throws `LackError`.
HostAnswer askIdleTime(const Subject& subject, const HostRequest& request);

} // namespace npuscope
