#include "store/problem.h"

#include <algorithm>
#include <array>

namespace npuscope {

namespace {

constexpr auto problemKeys = std::to_array<std::string_view>(
    {"truncated",    "unreadable",      "missing-slice", "missing-stream", "damaged-event",   "repaired-event",
     "bad-record",   "short-row",       "bad-timestamp", "bad-start",      "lost-times",      "zero-start",
     "unfinished",   "unpaired-record", "lost-records",  "unnamed-tasks",  "device-mismatch", "damaged-source",
     "zeroed-block", "repeated-rows",   "repeated-file", "sum-row",        "unended",         "disagreement",
     "discrepancy",  "other-job"});
static_assert(problemKeys.size() == static_cast<std::size_t>(ProblemKind::OtherJob) + 1);

} // namespace

std::string_view keyOf(ProblemKind kind)
{
    return problemKeys[static_cast<std::size_t>(kind)];
}

std::optional<ProblemKind> problemKindFromKey(std::string_view key)
{
    const auto* found = std::ranges::find(problemKeys, key);
    if (found == problemKeys.end())
        return std::nullopt;
    return static_cast<ProblemKind>(found - problemKeys.begin());
}

void mergeProblem(std::vector<Problem>& problems, Problem problem)
{
    const auto earlier = std::ranges::find_if(problems, [&](const Problem& other) {
        return other.kind == problem.kind && other.file == problem.file && other.detail == problem.detail &&
               other.table == problem.table;
    });
    if (earlier == problems.end())
        problems.push_back(std::move(problem));
    else
        earlier->count += problem.count;
}

bool leavesIncomplete(ProblemKind kind)
{
    return kind == ProblemKind::Truncated || kind == ProblemKind::Unreadable ||
           kind == ProblemKind::MissingSlice || kind == ProblemKind::ZeroedBlock ||
           kind == ProblemKind::Unended || kind == ProblemKind::Disagreement || kind == ProblemKind::OtherJob;
}

bool anyLeavesIncomplete(std::span<const Problem> problems)
{
    return std::ranges::any_of(problems, leavesIncomplete, &Problem::kind);
}

Problem disagreementIn(std::string file, double share, Message detail)
{
    // A comparison takes a smaller difference for noise.
    constexpr double leastThatMatters = 0.02;
    return {.kind = share >= leastThatMatters ? ProblemKind::Disagreement : ProblemKind::Discrepancy,
            .file = std::move(file),
            .detail = std::move(detail)};
}

} // namespace npuscope
