#include "compare/related_runs.h"

#include "base/statistics.h"
#include "ops/families.h"

#include <set>

namespace npuscope {
namespace {

std::set<std::string_view> computeTypesOf(const RankSummary& rank)
{
    std::set<std::string_view> types;
    for (const TypeTally& type : rank.types) {
        if (!type.isCollective)
            types.insert(type.type);
    }
    return types;
}

double shareOfConvolutions(const RankSummary& rank)
{
    Nanos time = 0;
    for (const TypeTally& type : rank.types) {
        if (familyOfType(type.type) == Family::Conv)
            time += type.tally.time;
    }
    return shareOf(time, rank.total.time - rank.collectiveOps.time);
}

bool mayRunOneModel(const RankSummary& first, const RankSummary& second)
{
    constexpr std::size_t mostTypesOfKernelTest = 2;
    const std::array types{computeTypesOf(first), computeTypesOf(second)};
    const auto [fewer, more] = std::minmax({types[0].size(), types[1].size()});
    // A step table or a digest has no types to tell by.
    if (fewer == 0)
        return true;
    if (fewer <= mostTypesOfKernelTest)
        return more <= 2 * mostTypesOfKernelTest;
    // The names of a GPU's kernels change with the chip, but a model that convolves does so on any.
    if (first.device.vendor != Vendor::Ascend || second.device.vendor != Vendor::Ascend) {
        const auto [least, most] = std::minmax({shareOfConvolutions(first), shareOfConvolutions(second)});
        return least > 0 || most < 0.1;
    }
    const auto common = static_cast<std::size_t>(
        std::ranges::count_if(types[0], [&](std::string_view type) { return types[1].contains(type); }));
    return 5 * common >= 3 * fewer;
}

} // namespace

bool mayBeOneJob(const Run& first, const Run& second)
{
    if (!first.ranks.empty() && !second.ranks.empty())
        return mayRunOneModel(*first.ranks.front(), *second.ranks.front());
    const bool areTimed = first.logFigures->times.typical && second.logFigures->times.typical;
    return areTimed || (!first.attachments.snapshots.empty() && !second.attachments.snapshots.empty());
}

} // namespace npuscope
