#include "base/statistics.h"
#include "findings/rule.h"

#include <charconv>

namespace npuscope {

namespace {

/// What the copies of one name moved.
struct CopiedBytes {
    std::int64_t bytes = 0;
    /// The time of the copies whose size was recorded.
    Nanos time = 0;
    /// The time by kind of host memory, where the arguments tell it and the name does not.
    std::map<std::string, Nanos> byMemory{};
};

/// The sizes are among the arguments, so only a sample of the copies is read.
CopiedBytes sampleCopiedBytes(const DeviceWindow& window, std::span<const Row> copies)
{
    constexpr std::size_t mostRead = 2000;
    constexpr std::int64_t largestCopy = std::int64_t{1} << 40;
    ArgsCursor cursor(window.device().capture->args);
    CopiedBytes sum;
    for (const Row row : copies.first(std::min(mostRead, copies.size()))) {
        for (const auto& [key, value] : cursor.unpack(window.ops().args[row])) {
            std::int64_t bytes = 0;
            if (key == "host memory")
                sum.byMemory[value] += window.ops().duration[row];
            else if (key == "bytes")
                std::from_chars(value.data(), value.data() + value.size(), bytes);
            if (bytes > 0 && bytes < largestCopy) {
                sum.bytes += bytes;
                sum.time += window.ops().duration[row];
            }
        }
    }
    return sum;
}

Finding describeCopies(const DeviceWindow& window, Nanos cost)
{
    const OpTable& ops = window.ops();
    Finding finding{.title = Message("copies.title", asShare(shareOf(cost, window.parts().total()), 0)),
                    .ops = window.select([&](Row row) { return ops.unit[row] == Unit::Memory; }),
                    .budgetLine = BudgetLine::Copies};
    std::vector<OpsByLabel> kinds = groupByLabel(window, finding.ops, [&](Row row) { return ops.type[row]; });
    // Kinds that take the same time are listed by name.
    std::ranges::sort(kinds, {}, [](const OpsByLabel& kind) { return std::pair(-kind.time, kind.label); });

    for (const OpsByLabel& kind : firstOf(kinds)) {
        if (kind.time * 10 < kinds.front().time)
            break;
        const CopiedBytes sample = sampleCopiedBytes(window, kind.ops);
        std::string name(kind.label);
        if (!sample.byMemory.empty())
            name +=
                " (" +
                std::ranges::max_element(sample.byMemory, {}, [](const auto& entry) { return entry.second; })
                    ->first +
                ")";
        const Message what = withTimeAndCalls(asText(name), window, kind.time, kind.ops.size());
        const double bytesPerNanosecond = shareOf(sample.bytes, sample.time);
        if (sample.time > 0)
            finding.evidence.emplace_back(
                "copies.moved", what,
                asBytes(std::llround(bytesPerNanosecond * static_cast<double>(window.perStep(kind.time)))),
                asByteRate(bytesPerNanosecond * 1e9));
        else
            finding.evidence.emplace_back("finding.sentence", what);
        for (const auto& [trait, sign] : {std::pair(NameTrait::CopyToDevice, "to-device"),
                                          {NameTrait::CopyToHost, "to-host"},
                                          {NameTrait::CopyOnDevice, "on-device"},
                                          {NameTrait::PageableCopy, "pageable"},
                                          {NameTrait::PinnedCopy, "pinned"}}) {
            if (nameHas(trait, name) && !finding.seen.contains(sign))
                finding.see(sign).ops = kind.ops;
        }
    }
    return finding;
}

Outcome copyBound(const OpEvidence& evidence)
{
    if (!evidence.window.figures().budget)
        return Outcome::notChecked();
    if (!evidence.isLarge(BudgetLine::Copies))
        return Outcome::fine();
    return evidence.costing([](const DeviceWindow& window) { return window.parts()[Part::Copies]; },
                            describeCopies);
}

} // namespace

extern const Rule copyBoundRule{.id = "copy-bound", .checkOps = copyBound};

} // namespace npuscope
