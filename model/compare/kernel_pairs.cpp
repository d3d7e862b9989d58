#include "compare/kernel_pairs.h"

#include "base/number_map.h"
#include "layers/skeleton.h"

namespace npuscope {

namespace {

/// What a kernel is matched by.
struct KernelLikeness {
    std::string_view type;
    std::string_view frameworkOp;
    OpRole role = OpRole::None;
    Family family = Family::Other;
    /// Its share of its part's time.
    double share = 0;
};

std::vector<KernelLikeness> likenessesOf(const DeviceFigures& figures, std::span<const MeanKernel> kernels)
{
    const DeviceRef& device = figures.device;
    Nanos total = 0;
    for (const MeanKernel& kernel : kernels)
        total += kernel.time;
    std::vector<KernelLikeness> likenesses;
    for (const MeanKernel& kernel : kernels) {
        const std::string_view type = device.text(device->ops.type[kernel.example]);
        likenesses.push_back({type, device.text(device->ops.frameworkOp[kernel.example]), roleOfType(type).role,
                              figures.families[kernel.example], shareOf(kernel.time, total)});
    }
    return likenesses;
}

/// Zero means that the two must not be paired. Landmarks weigh most, so that small ops cannot pull them apart.
double scoreOfPair(const KernelLikeness& one, const KernelLikeness& another)
{
    const bool isLandmark = TypeRole{one.role}.isLandmark() || TypeRole{another.role}.isLandmark();
    const bool hasSameRole = one.role == another.role && one.role != OpRole::None;
    const bool hasSameFamily = one.family == another.family && one.family != Family::Other;
    // A memset is launched by the same call as its matmul, and has the family of a copy.
    if (one.role != another.role && (one.role == OpRole::Memset || another.role == OpRole::Memset))
        return 0;
    double score = 0;
    if (hasSameRole)
        score += isLandmark ? 8 : 2;
    if (one.type == another.type)
        score += 4;
    if (!one.frameworkOp.empty() && one.frameworkOp == another.frameworkOp && (hasSameFamily || hasSameRole))
        score += 2;
    if (hasSameFamily && (score > 0 || !isLandmark || one.family != Family::Elementwise))
        score += 1;
    // Of two equally good partners, the one that is as large wins.
    return score > 0 ? score + std::min(one.share, another.share) : 0;
}

} // namespace

std::vector<MeanKernel> meanKernelsOf(const DeviceFigures& figures, std::span<const Layer* const> layers,
                                      LayerPart part, Nanos total)
{
    // A loop over experts can call one type hundreds of times. Its later calls share a row.
    constexpr std::uint64_t mostOfOneType = 64;
    struct Sum {
        Row example = 0;
        Nanos time = 0;
        std::int64_t calls = 0;
        /// The sum of its places among the ops of its layers.
        std::int64_t places = 0;
    };
    const LayerMap& map = layersOf(figures);
    const OpTable& ops = figures.device->ops;
    auto roleOf = rolesOf(figures.device);
    std::vector<Sum> sums;
    NumberMap<std::size_t> known;
    tsl::robin_map<StringId, std::uint64_t> seen;
    for (const Layer* layer : layers) {
        seen.clear();
        std::int64_t place = 0;
        map.forEachOpOf(*layer, [&](Row op) {
            ++place;
            if (map.partOfOp[op] != part)
                return;
            // All memsets share the last row, since each is only the start of the next kernel.
            const std::uint64_t most = roleOf(ops.type[op]).role == OpRole::Memset ? 0 : mostOfOneType;
            const std::uint64_t key = indexOf(ops.type[op]) << 32 | std::min(seen[ops.type[op]]++, most);
            const auto [entry, isNew] = known.try_emplace(key, sums.size());
            if (isNew)
                sums.push_back({op});
            Sum& sum = sums[entry->second];
            sum = {sum.example, sum.time + ops.duration[op], sum.calls + 1, sum.places + place};
        });
    }
    std::ranges::stable_sort(sums, {}, [&](const Sum& sum) {
        return std::pair(roleOf(ops.type[sum.example]).role == OpRole::Memset, shareOf(sum.places, sum.calls));
    });
    Nanos all = 0;
    for (const Sum& sum : sums)
        all += sum.time;
    std::vector<MeanKernel> kernels;
    Nanos before = 0;
    Nanos given = 0;
    for (const Sum& sum : sums) {
        before += sum.time;
        const Nanos upToHere = std::llround(shareOf(before, all) * static_cast<double>(total));
        kernels.push_back({sum.example, upToHere - given, shareOf(sum.calls, std::ssize(layers))});
        given = upToHere;
    }
    return kernels;
}

std::vector<KernelPair> pairKernels(const DeviceFigures& base, std::span<const MeanKernel> ofBase,
                                    const DeviceFigures& other, std::span<const MeanKernel> ofOther)
{
    constexpr std::size_t mostCells = 4'000'000;
    const std::vector<KernelLikeness> ours = likenessesOf(base, ofBase);
    const std::vector<KernelLikeness> theirs = likenessesOf(other, ofOther);
    // The best score of pairing the kernels from `i` on with those from `j` on. Huge lists stay unpaired.
    const std::size_t width = theirs.size() + 1;
    const bool isPaired = (ours.size() + 1) * width <= mostCells;
    std::vector<double> best(isPaired ? (ours.size() + 1) * width : 0);
    for (std::size_t i = isPaired ? ours.size() : 0; i-- > 0;) {
        for (std::size_t j = theirs.size(); j-- > 0;)
            best[i * width + j] = std::max({best[(i + 1) * width + j], best[i * width + j + 1],
                                            best[(i + 1) * width + j + 1] + scoreOfPair(ours[i], theirs[j])});
    }
    std::vector<KernelPair> pairs;
    std::size_t i = 0;
    std::size_t j = 0;
    while (isPaired && i < ours.size() && j < theirs.size()) {
        const double score = scoreOfPair(ours[i], theirs[j]);
        if (score > 0 && best[(i + 1) * width + j + 1] + score >= best[i * width + j])
            pairs.push_back({{ofBase[i++], ofOther[j++]}});
        else if (best[(i + 1) * width + j] >= best[i * width + j + 1])
            pairs.push_back({{ofBase[i++], std::nullopt}});
        else
            pairs.push_back({{std::nullopt, ofOther[j++]}});
    }
    for (; i < ours.size(); ++i)
        pairs.push_back({{ofBase[i], std::nullopt}});
    for (; j < theirs.size(); ++j)
        pairs.push_back({{std::nullopt, ofOther[j]}});
    return pairs;
}

} // namespace npuscope
