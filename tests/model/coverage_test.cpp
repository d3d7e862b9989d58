#include "ops/coverage.h"
#include "support/catch.h"

#include <random>

namespace npuscope::test {

TEST_CASE("a coverage counts the instants that brute force finds, from any hint", "[model]")
{
    constexpr Nanos length = 400;
    std::mt19937 random(GENERATE(1, 2, 3));
    const auto below = [&](Nanos limit) { return static_cast<Nanos>(random() % limit); };
    Coverage coverage;
    std::vector<bool> isCovered(2 * length);
    for (Nanos start = 5; start < length; start += below(9)) {
        const TimeRange range{start, start + below(6)};
        coverage.add(range);
        std::fill(isCovered.begin() + range.start, isCovered.begin() + range.end, true);
    }
    CHECK(coverage.total() == std::count(isCovered.begin(), isCovered.end(), true));
    std::size_t hint = 0;
    for (int turn = 0; turn < 300; ++turn) {
        const Nanos start = below(length);
        const TimeRange range{start, start + below(60)};
        const Nanos expected = std::count(isCovered.begin() + range.start, isCovered.begin() + range.end, true);
        REQUIRE(coverage.within(range) == expected);
        REQUIRE(coverage.within(range, hint) == expected);
    }
}

TEST_CASE("a coverage without another has the instants that only it covers", "[model]")
{
    constexpr Nanos length = 300;
    std::mt19937 random(GENERATE(1, 2, 3));
    const auto anyCoverage = [&](Nanos longest) {
        Coverage coverage;
        for (Nanos start = 0; start < length; start += static_cast<Nanos>(random() % (2 * longest)))
            coverage.add({start, start + static_cast<Nanos>(random() % longest)});
        return coverage;
    };
    const Coverage some = anyCoverage(GENERATE(4, 30));
    const Coverage other = anyCoverage(GENERATE(4, 30));
    const Coverage rest = some.without(other);
    for (Nanos at = 0; at < 2 * length; ++at) {
        const TimeRange instant{at, at + 1};
        REQUIRE(rest.within(instant) == std::max<Nanos>(0, some.within(instant) - other.within(instant)));
    }
}

} // namespace npuscope::test
