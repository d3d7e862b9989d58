#include "base/statistics.h"

#include "base/column.h"

namespace npuscope {

std::vector<Nanos> meansThatAddUp(std::span<const Nanos> sums, std::int64_t count)
{
    std::vector<Nanos> means;
    Nanos remainders = 0;
    for (const Nanos sum : sums) {
        means.push_back(sum / count);
        remainders += sum % count;
    }
    std::vector<Row> byFraction = allRows(sums.size());
    std::ranges::stable_sort(byFraction, std::greater(), [&](Row row) { return sums[row] % count; });
    for (Nanos given = 0; given < remainders / count; ++given)
        ++means[byFraction[given]];
    return means;
}

Nanos roundStep(Nanos least)
{
    for (Nanos power = 1;; power *= 10) {
        for (const Nanos factor : {1, 2, 5}) {
            if (power * factor >= least || power * factor >= latestTime)
                return power * factor;
        }
    }
}

} // namespace npuscope
