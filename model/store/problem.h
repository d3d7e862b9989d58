#pragma once

#include "base/message.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

enum class ProblemKind : std::uint8_t {
    Truncated,
    Unreadable,
    MissingSlice,
    MissingStream,
    DamagedEvent,
    RepairedEvent,
    BadRecord,
    ShortRow,
    BadTimestamp,
    BadStart,
    LostTimes,
    ZeroStart,
    Unfinished,
    UnpairedRecord,
    LostRecords,
    UnnamedTasks,
    DeviceMismatch,
    DamagedSource,
    ZeroedBlock,
    RepeatedRows,
    RepeatedFile,
    SumRow,
    /// The last line has no line end, so the file may be cut.
    Unended,
    /// Two records of the same thing differ so much that figures may be wrong.
    Disagreement,
    /// Two records differ by less than runs do by chance, or in a way that a sound job can show.
    Discrepancy,
    OtherJob,
};

/// The spelling in JSON; the catalogue words it under `problem.<key>`.
std::string_view keyOf(ProblemKind kind);

std::optional<ProblemKind> problemKindFromKey(std::string_view key);

struct Position {
    enum class Kind : std::uint8_t { None, Byte, Line, Slice };

    Kind kind = Kind::None;
    std::uint64_t number = 0;

    static Position byte(std::uint64_t offset) { return {Kind::Byte, offset}; }
    static Position line(std::uint64_t line) { return {Kind::Line, line}; }
    static Position slice(std::uint64_t slice) { return {Kind::Slice, slice}; }
    bool operator==(const Position&) const = default;
};

/// Records of one file that were skipped or repaired for one reason.
struct Problem {
    ProblemKind kind = ProblemKind::BadRecord;
    std::string file;
    /// The position of the first such record.
    Position position;
    std::uint64_t count = 1;
    /// Fills the gap that some kinds' wording has.
    Message detail;
    /// The table, if the file is a database.
    std::string table;

    bool operator==(const Problem&) const = default;
};

/// Adds to the count of an earlier problem of that kind and file, if there is one.
void mergeProblem(std::vector<Problem>& problems, Problem problem);
/// Whether part of the recording is missing, as opposed to single records.
bool leavesIncomplete(ProblemKind kind);
bool anyLeavesIncomplete(std::span<const Problem> problems);

/// The problem of two records that differ by `share` of their time.
Problem disagreementIn(std::string file, double share, Message detail);

} // namespace npuscope
