#include "base/column.h"
#include "base/pipeline.h"
#include "support/catch.h"
#include "support/property.h"

#include <random>

namespace npuscope::test {
namespace {

/// In order but for shuffled stretches of up to `longest`.
std::vector<Row> locallyShuffledRows(std::size_t count, std::size_t longest, std::mt19937& random)
{
    std::vector<Row> rows = allRows(count);
    for (std::size_t first = 0, length = 0; first < count; first += length) {
        length = std::min(count - first, 1 + random() % longest);
        std::shuffle(rows.begin() + first, rows.begin() + first + length, random);
    }
    return rows;
}

} // namespace

TEST_CASE("sorting what is mostly in order gives what a stable sort gives", "[model]")
{
    const std::size_t count = GENERATE(0, 1, 16, 17, 5000);
    const std::size_t longest = GENERATE(1, 7, 5000);
    std::mt19937 random(count + longest);
    std::vector<Row> rows = locallyShuffledRows(count, longest, random);
    std::vector<Row> expected = rows;
    const auto keyWithTies = [](Row row) { return row / 3; };
    std::ranges::stable_sort(expected, {}, keyWithTies);
    sortMostlySortedBy(rows, keyWithTies);
    CHECK(rows == expected);
}

TEST_CASE("long columns that threads sort end as a stable sort leaves them", "[model][threads]")
{
    std::mt19937 random(1);
    std::vector<Row> keys = locallyShuffledRows(210'000, 300, random);
    std::swap(keys.front(), keys.back());
    const auto less = [&](Row a, Row b) { return keys[a] / 3 < keys[b] / 3; };
    std::vector<Row> expected = allRows(keys.size());
    std::ranges::stable_sort(expected, less);

    std::vector<Row> first = allRows(keys.size());
    std::vector<Row> second = first;
    setThreadCount(4);
    keepRowsOfAll(orderIfUnsorted(keys.size(), less), first, second);
    setThreadCount(0);
    CHECK(first == expected);
    CHECK(second == expected);
}

TEST_CASE("a column keeps the rows that are asked for, however far they move", "[model]")
{
    constexpr std::size_t count = 13'000;
    const std::size_t longest = GENERATE(1, 50, 6000, 100'000);
    const std::size_t kept = GENERATE_COPY(0, 5000, count - 1, count + 0);
    const std::size_t recorded = GENERATE_COPY(10, count + 0);
    std::mt19937 random(longest);
    std::vector<Row> rows = locallyShuffledRows(count, longest, random);
    rows.resize(kept);

    std::vector<Row> whole = allRows(count);
    keepRows(whole, rows);
    CHECK(whole == rows);

    OptionalColumn<Row> partial;
    for (Row row = 0; row < recorded; ++row)
        partial.set(row, row + 1);
    partial.keep(rows);
    std::vector<Row> expected;
    std::ranges::transform(rows, std::back_inserter(expected),
                           [&](Row row) { return row < recorded ? row + 1 : 0; });
    while (!expected.empty() && expected.back() == 0)
        expected.pop_back();
    CHECK(partial.values() == expected);
}

TEST_CASE("every stage of a pipeline sees every piece, prepared and in order", "[model]")
{
    const unsigned threads = GENERATE(1, 2, 5);
    std::vector<Row> slots(GENERATE(1, 3, 13));
    constexpr Row pieces = 500;
    Row next = 0;
    std::array<std::vector<Row>, 2> seen;
    runPipeline({.threads = threads,
                 .slots = slots.size(),
                 .take = [&](std::size_t slot) { return (slots[slot] = next++) < pieces; },
                 .prepare = [&](std::size_t slot, unsigned) { slots[slot] += pieces; },
                 .stages = {[&](std::size_t slot, unsigned) { seen[0].push_back(slots[slot] - pieces); },
                            [&](std::size_t slot, unsigned) { seen[1].push_back(slots[slot] - pieces); }}});
    CHECK(seen[0] == allRows(pieces));
    CHECK(seen[1] == allRows(pieces));
}

TEST_CASE("a search from any hint finds what a binary search finds", "[model]")
{
    CHECK(holds([] {
        std::vector<int> values(anyBetween(0, 60));
        std::ranges::generate(values, [] { return anyBetween(0, 40); });
        std::ranges::sort(values);
        const int wanted = anyBetween(-1, 41);
        const auto expected =
            static_cast<std::size_t>(std::ranges::lower_bound(values, wanted) - values.begin());
        for (std::size_t hint = 0; hint <= values.size() + 1; ++hint)
            RC_ASSERT(lowerBoundNear(values, hint, wanted) == expected);
    }));
}

} // namespace npuscope::test
