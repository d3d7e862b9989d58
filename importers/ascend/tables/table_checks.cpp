#include "ascend/tables/table_checks.h"

#include "ascend/export/op_csv.h"
#include "ascend/tables/step_tables.h"
#include "base/statistics.h"
#include "io/text_source.h"
#include "tables/op_totals.h"

namespace npuscope {

namespace {

struct CallSum {
    std::int64_t calls = 0;
    Nanos time = 0;

    void add(std::int64_t moreCalls, Nanos moreTime)
    {
        calls += moreCalls;
        time = std::min(time + moreTime, latestTime);
    }
};

/// The calls and time of the compute ops. Collectives are left out, as the exporter leaves them out of its
/// totals.
struct ComputeSums {
    CallSum all;
    std::map<std::string, CallSum> byType;
};

ComputeSums computeSumsOf(const Capture& capture)
{
    std::vector<CallSum> byType(capture.strings.size());
    for (const Device& device : capture.devices) {
        const OpTable& ops = device.ops;
        for (Row row = 0; row < ops.size(); ++row) {
            if (ops.unit[row] != Unit::Communication)
                byType[indexOf(ops.type[row])].add(ops.callsOf(row), ops.duration[row]);
        }
    }
    ComputeSums sums;
    for (std::size_t type = 0; type < byType.size(); ++type) {
        if (byType[type].calls == 0)
            continue;
        sums.all.add(byType[type].calls, byType[type].time);
        sums.byType.emplace(capture.strings[static_cast<StringId>(type)], byType[type]);
    }
    return sums;
}

ComputeSums computeSumsIn(const Path& totals, CaptureBuilder& builder)
{
    CsvReader csv(totals, isOpStatisticHeader, builder);
    ComputeSums sums;
    for (const auto& [device, op] : readOpTotals(csv, builder)) {
        if (op.unit == Unit::Communication)
            continue;
        sums.all.add(op.calls, op.duration);
        sums.byType[std::string(builder.strings()[op.type])].add(op.calls, op.duration);
    }
    return sums;
}

/// The time by which the totals and the ops differ. Ops of a type that the totals lack do not count, since the
/// exporter leaves some tasks out of them.
Nanos timeInDispute(const ComputeSums& totals, const ComputeSums& ops)
{
    // Each call's time was rounded.
    constexpr Nanos slackOfCall = 10;
    Nanos disputed = 0;
    for (const auto& [type, total] : totals.byType) {
        const auto listed = ops.byType.find(type);
        if (listed == ops.byType.end())
            continue;
        const Nanos difference = std::abs(total.time - listed->second.time);
        if (total.calls != listed->second.calls || difference > total.calls * slackOfCall + total.time / 1000)
            disputed = std::min(disputed + std::max<Nanos>(difference, 1), latestTime);
    }
    // The two may also spell a type differently, so a type that the ops lack shows only in the sum of all.
    if (totals.all.calls > ops.all.calls)
        disputed = std::max({disputed, totals.all.time - ops.all.time, Nanos{1}});
    return disputed;
}

void checkTotals(const Path& file, const ComputeSums& ops, Capture& capture)
{
    CaptureBuilder scratch;
    const ComputeSums totals = computeSumsIn(file, scratch);
    if (const Nanos disputed = timeInDispute(totals, ops); disputed > 0) {
        capture.problems.push_back(
            disagreementIn(file.string(), shareOf(disputed, std::max(totals.all.time, ops.all.time)),
                           Message("differs.totals", asCount(totals.all.calls), asDuration(totals.all.time),
                                   asCount(ops.all.calls), asDuration(ops.all.time))));
    } else if (totals.all.calls == ops.all.calls) {
        // The totals vouch for the op table, though not for the tables of memory.
        std::erase_if(capture.problems, [](const Problem& problem) {
            return problem.kind == ProblemKind::Unended &&
                   CsvReader::hasHeader(textHead(problem.file, LooseFile::headBytes), isOpTableHeader);
        });
    }
}

/// Ops can overlap, so the steps may compute for less time than the ops take, but never for more.
void checkComputing(const Path& file, const ComputeSums& ops, Capture& capture)
{
    CaptureBuilder scratch;
    Nanos computing = 0;
    for (const StepRow& row : readStepRows(file, scratch))
        computing = std::min(computing + row.step.computing, latestTime);
    // Computing also holds a few tasks that are no ops.
    constexpr double slack = 0.05;
    if (const double excess = shareOf(computing - ops.all.time, computing); excess > slack)
        capture.problems.push_back(
            disagreementIn(file.string(), excess,
                           Message("differs.computing", asDuration(computing), asDuration(ops.all.time))));
}

} // namespace

void checkOpsAgainst(const RankTables& tables, Capture& capture)
{
    const auto explainsLoss = [](const Problem& problem) {
        return leavesIncomplete(problem.kind) && problem.kind != ProblemKind::Unended;
    };
    if (tables.totals.empty() && tables.steps.empty())
        return;
    const ComputeSums ops = computeSumsOf(capture);
    for (const auto& [file, check] :
         {std::pair(&tables.totals, &checkTotals), {&tables.steps, &checkComputing}}) {
        try {
            if (!file->empty() && std::ranges::none_of(capture.problems, explainsLoss))
                check(*file, ops, capture);
        } catch (const InputError&) {
            // No figure comes from this table, so its damage costs only the check.
            continue;
        }
    }
}

} // namespace npuscope
