#include "export/nesting_layers.h"
#include "support/catch.h"

#include <map>
#include <random>

namespace npuscope::test {

TEST_CASE("ranges that overlap in part go on further layers, which are used again", "[app]")
{
    NestingLayers layers;
    std::vector<std::size_t> chosen;
    for (const TimeRange range : {TimeRange{0, 10}, {1, 5}, {2, 20}, {3, 15}, {4, 30}, {10, 40}, {35, 50}})
        chosen.push_back(layers.add(range));
    CHECK(chosen == std::vector<std::size_t>{0, 0, 1, 1, 2, 0, 1});
}

TEST_CASE("no two ranges of a layer overlap in part", "[app]")
{
    std::mt19937 random(7);
    NestingLayers layers;
    std::map<std::size_t, std::vector<TimeRange>> ofLayers;
    std::ptrdiff_t overlaps = 0;
    for (Nanos start = 0; start < 600; ++start) {
        const TimeRange range{start, start + static_cast<Nanos>(random() % 60)};
        std::vector<TimeRange>& earlier = ofLayers[layers.add(range)];
        overlaps += std::ranges::count_if(
            earlier, [&](TimeRange other) { return range.start < other.end && other.end < range.end; });
        earlier.push_back(range);
    }
    CHECK(overlaps == 0);
    CHECK(ofLayers.size() < 60);
}

} // namespace npuscope::test
