#include "base/parallel.h"
#include "job/rank_summary.h"
#include "support/captures.h"
#include "support/catch.h"

namespace npuscope::test {

TEST_CASE("the figures of many ops are the same on one thread and on several", "[model][threads]")
{
    // In each 10 ms: two ops of 2 µs that lie 3 µs apart, and 5 ms after their start an all-reduce of 1 ms.
    constexpr Nanos period = 10'000'000;
    constexpr Nanos periods = 17'000;
    std::vector<OpSpec> ops;
    for (Nanos start = 0; start < periods * period; start += period)
        ops.insert(ops.end(), {{start, start + 2000},
                               {start + 5000, start + 7000},
                               {start + 5'000'000, start + 6'000'000, Unit::Communication, "hcom_allReduce_"}});

    setThreadCount(GENERATE(1U, 4U));
    const FiguresPtr figures = figuresOf(ops);
    const RankPtr rank = summariseRank(*figures, {});
    setThreadCount(0);
    CHECK(figures->total == Tally{3 * periods, periods * 1'004'000});
    CHECK(figures->span == TimeRange{0, periods * period - 4'000'000});
    CHECK(figures->types.back().tally == Tally{2 * periods, periods * 4000});
    const Budget budget = figures->budget.value();
    CHECK(budget[BudgetLine::IdleLaunch] == periods * 3000);
    CHECK(budget[BudgetLine::IdleOther] == periods * 8'993'000 - 4'000'000);
    CHECK(rank->computeCosts.at(0).time == periods * 4000);
    CHECK(std::ssize(rank->collectives) == periods);
}

} // namespace npuscope::test
