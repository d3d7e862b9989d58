#include "host/call_sites.h"
#include "job/ranks.h"
#include "memory/memory_owners.h"
#include "present/op_tables.h"
#include "present/wording.h"
#include "support/captures.h"
#include "support/catch.h"
#include "support/samples.h"
#include "timeline/highlight.h"
#include "timeline/links.h"
#include "timeline/range_statistics.h"

namespace npuscope::test {
namespace {

constexpr Nanos firstStep = 1'000'000'000;
constexpr Row convRow = 1;

ViewPtr sampleView()
{
    return openFiles(torchNpuFiles(0)).firstView();
}

std::string cellAt(const Table& table, std::size_t row, std::string_view key)
{
    return exportText(table.rows.at(row)[table.columnIndex(key)], inEnglish);
}

} // namespace

TEST_CASE("a view opens past a warm-up that would dwarf the steady steps", "[model]")
{
    const auto openingWith = [](Nanos warmup) {
        return runOf({{10, 20}, {warmup + 10, warmup + 20}, {warmup + 110, warmup + 120}},
                     stepsLasting({warmup, 100, 100}))
            .firstView()
            ->openingRange();
    };
    CHECK(openingWith(300) == TimeRange{0, 500});
    CHECK(openingWith(9000) == TimeRange{9000, 9200});
}

TEST_CASE("a launch leads both ways, and to the model's line", "[model]")
{
    const ViewPtr view = sampleView();
    const EventRef launch = *sourceOf(*view, EventRef::op(convRow));
    CHECK(view->nameOf(launch) == "aclnnConv");
    CHECK(targetsOf(*view, launch, 10) == std::vector{EventRef::op(0), EventRef::op(convRow)});
    const CallStack stack = callStackOf(*view->capture, view->ops().launch[convRow]);
    CHECK(stack.frames.size() == 3);
    CHECK(stack.frames.at(*stack.modelFrame) == "/work/model.py(12): forward");
}

TEST_CASE("range statistics clip ops, and keep summed and elapsed time apart", "[model]")
{
    const ViewPtr view = runOf({{0, 60}, {40, 120, Unit::AiCpu, "TopK"}, {200, 210}}).firstView();
    const RangeStatistics statistics = measureRange(*view, {20, 100});
    CHECK(statistics.summed == Tally{2, 100});
    CHECK(statistics.busy == 80);
    CHECK(cellAt(rangeTable(statistics), 0, "summed_ns") == "60");
}

TEST_CASE("an idle gap names the ops around it, and no call if the next op's launch is unknown", "[model]")
{
    const ViewPtr view = sampleView();
    const std::vector<IdleGap> gaps = longestIdleGaps(*view->figures, 1);
    CHECK(gaps.at(0).range == TimeRange{500'000, 700'000}.shifted(firstStep));
    const Table table = idleGapTable(*view, gaps);
    CHECK(Lines{cellAt(table, 0, "before"), cellAt(table, 0, "host"), cellAt(table, 0, "after")} ==
          Lines{"Cast", "", "hcom_allReduce_"});
}

TEST_CASE("search finds ops and host calls in any case", "[model]")
{
    const ViewPtr view = sampleView();
    // In each step: two host calls, Conv2D, and the TransData that aten::conv2d launched.
    CHECK(searchEvents(*view, "CONV")->hits.size() == 12);
    CHECK(searchEvents(*view, "nothing")->hits.empty());
}

TEST_CASE("a framework op lists its kernels and the gaps between them", "[model]")
{
    const ViewPtr view = sampleView();
    const Table table = listKernels(view->figures->device,
                                    groupByCall(view->ops(), view->ops().frameworkOp[convRow], std::nullopt))
                            .table;
    REQUIRE(table.rows.size() == 3);
    CHECK(cellAt(table, 0, "shape_or_kernel") == "[8,3,32,32;16,3,3,3]");
    CHECK(Lines{cellAt(table, 0, "calls"), cellAt(table, 0, "kernels"), cellAt(table, 0, "device_time_ns"),
                cellAt(table, 0, "gaps_ns")} == Lines{"3", "6", "660000", "30000"});
    CHECK(waitBefore(view->ops(), convRow) == 10'000);
    CHECK(meanPipeRatios(view->ops(), std::vector<Row>{0, convRow}).busiest() == Pipe::Cube);
    CHECK(describeTensors(*view->capture, view->ops().inputs[convRow], inEnglish).back() ==
          "float16 [9, 1, 16, 16]");
}

TEST_CASE("a thinned memory curve keeps its peak, and the peak its holders", "[model]")
{
    const ViewPtr view = sampleView();
    const DeviceMemory& memory = view->figures->device->memory;
    CHECK(highestInBins(memory.allocated, {firstStep, firstStep + 2'000'000}, 2) ==
          std::vector<double>{3 << 20, 1 << 20});
    const MemoryOwners owners = findOwners(MemorySource(*view->figures), OwnerKind::Operator);
    CHECK(owners.bytes - owners.olderBytes == 2560 << 10);
    CHECK(owners.rows.front().name.text == "aten::conv2d");
}

TEST_CASE("the rank that arrives last is the slow one, and bounds the others' transit", "[model]")
{
    Files files = torchNpuFiles(0);
    files.merge(torchNpuFiles(1, 120));
    const WholeRun run = openFiles(files);
    const std::vector<RankPtr>& ranks = run.ranks;
    const SlowRank slow = *findSlowRank(ranks);
    CHECK(std::pair(slow.device, slow.excess) == std::pair<std::size_t, Nanos>(1, 120'000));
    CHECK_FALSE(findSlowRank(std::vector{ranks[0], ranks[0]}));

    const CollectiveTimes collectives = timeCollectives(analyseCluster(run, ranks), 0, run.devices()[0], 10);
    const Table table = collectivesTable(run.devices()[0], collectives);
    CHECK(Lines{cellAt(table, 0, "bytes"), cellAt(table, 0, "wait_ns"), cellAt(table, 0, "bandwidth_gbps")} ==
          Lines{"1000000", "150000", "20"});
    CHECK(collectives.estimated);
    CHECK(cellAt(table, 1, "transit_ns") == "80000");
}

} // namespace npuscope::test
