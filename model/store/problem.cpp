#include "store/problem.h"

#include "present/catalogue.h"

#include <algorithm>
#include <array>

namespace npuscope {

std::string_view keyOf(ProblemKind kind)
{
    constexpr auto keys = std::to_array<std::string_view>(
        {"truncated", "unreadable", "missing-slice", "missing-stream", "damaged-event", "repaired-event",
         "bad-record", "short-row", "bad-timestamp", "bad-start", "lost-times", "zero-start", "unfinished",
         "unpaired-record", "lost-records", "unnamed-tasks", "device-mismatch", "damaged-source"});
    static_assert(keys.size() == static_cast<std::size_t>(ProblemKind::DamagedSource) + 1);
    return keys[static_cast<std::size_t>(kind)];
}

void mergeProblem(std::vector<Problem>& problems, Problem problem)
{
    const auto earlier = std::ranges::find_if(problems, [&](const Problem& other) {
        return other.kind == problem.kind && other.file == problem.file && other.detail == problem.detail;
    });
    if (earlier == problems.end())
        problems.push_back(std::move(problem));
    else
        earlier->count += problem.count;
}

bool leavesIncomplete(ProblemKind kind)
{
    return kind == ProblemKind::Truncated || kind == ProblemKind::Unreadable ||
           kind == ProblemKind::MissingSlice;
}

std::string describe(Position position)
{
    switch (position.kind) {
    case Position::Kind::Byte: return word("position.byte", position.number);
    case Position::Kind::Line: return word("position.line", position.number);
    case Position::Kind::Slice: return word("position.slice", position.number);
    case Position::Kind::None: break;
    }
    return {};
}

std::string describeCause(const Problem& problem)
{
    const auto count = static_cast<std::int64_t>(problem.count);
    return wordCounted("problem." + std::string(keyOf(problem.kind)), count, problem.detail);
}

std::string describe(const Problem& problem)
{
    if (problem.kind == ProblemKind::Unreadable)
        return describeCause(problem);
    if (problem.position.kind == Position::Kind::None)
        return word("problem.in-file", problem.file, describeCause(problem));
    return word("problem.at-position", problem.file, describe(problem.position), describeCause(problem));
}

} // namespace npuscope
