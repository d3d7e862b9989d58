#include "hotspots/chains.h"

#include "base/number_map.h"
#include "base/unicode.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

class ChainCollector {
public:
    explicit ChainCollector(const DeviceFigures& figures) : m_figures(figures), m_ops(figures.device->ops) {}

    void add(Row row)
    {
        // A collective holds up the ops of other streams, and that wait is no part of a chain.
        if (m_figures.families[row] == Family::Communication) {
            endAllRuns();
            return;
        }
        std::vector<Row>& run = m_runs[m_ops.stream[row]];
        const bool isVectorOp =
            m_figures.computesOnCore(row) && !isMatrixFamily(m_figures.families[row]) && !servesMatrixOp(row);
        if (!isVectorOp || (!run.empty() &&
                            static_cast<double>(m_ops.start[row] - m_ops.range(run.back()).end) > m_longestGap))
            endRun(run);
        if (isVectorOp)
            run.push_back(row);
    }

    void endAllRuns()
    {
        for (auto run = m_runs.begin(); run != m_runs.end(); ++run)
            endRun(run.value());
    }

    std::vector<OpChain> take() { return std::move(m_chains); }

private:
    /// A GPU library runs small kernels of its own around a convolution or a matmul.
    bool servesMatrixOp(Row row)
    {
        return m_figures.device->vendor == Vendor::Gpu &&
               isMatrixFamily(m_familyOfLabel(m_figures.labelOf(row)));
    }

    void endRun(std::vector<Row>& run)
    {
        constexpr std::size_t shortest = 3;
        if (run.size() >= shortest) {
            // Kernels, not labels, tell runs apart. Two that differ share a hash once in 2^64 pairs.
            std::uint64_t hash = run.size();
            for (const Row row : run)
                hash = MixedHash()(hash + indexOf(m_ops.type[row]));
            const auto [entry, isNew] = m_indexOfHash.try_emplace(hash, m_chains.size());
            if (isNew)
                std::ranges::transform(run, std::back_inserter(m_chains.emplace_back().labels),
                                       [this](Row row) { return m_figures.labelOf(row); });
            OpChain& chain = m_chains[entry->second];
            ++chain.repeats;
            chain.span += m_ops.range(run.back()).end - m_ops.start[run.front()];
            chain.ops.insert(chain.ops.end(), run.begin(), run.end());
            for (const Row row : run)
                chain.time += m_ops.duration[row];
        }
        run.clear();
    }

    const DeviceFigures& m_figures;
    const OpTable& m_ops;
    const double m_longestGap = threshold("small-op-chain.gap_ns");
    PerString<Family (*)(std::string_view)> m_familyOfLabel{m_figures.device.capture->strings, familyOfType};
    tsl::robin_map<StringId, std::vector<Row>> m_runs;
    NumberMap<std::size_t> m_indexOfHash;
    std::vector<OpChain> m_chains;
};

} // namespace

std::vector<OpChain> findChains(const DeviceFigures& figures, std::span<const Row> ops)
{
    const OpTable& table = figures.device->ops;
    std::vector<Nanos> borders;
    for (const Step& step : figures.device->steps) {
        if (step.start)
            borders.insert(borders.end(), {*step.start, step.range().end});
    }
    std::ranges::sort(borders);
    auto border = borders.begin();

    ChainCollector collector(figures);
    for (const Row row : ops) {
        if (!table.isTimed(row))
            break;
        for (; border != borders.end() && *border <= table.start[row]; ++border)
            collector.endAllRuns();
        collector.add(row);
    }
    collector.endAllRuns();
    std::vector<OpChain> chains = collector.take();
    for (OpChain& chain : chains) {
        if (!std::ranges::is_sorted(chain.ops))
            std::ranges::sort(chain.ops);
    }
    std::ranges::sort(chains, {},
                      [](const OpChain& chain) { return std::pair(-chain.span, chain.ops.front()); });
    return chains;
}

std::string nameOfChain(const DeviceRef& device, const OpChain& chain, std::size_t most)
{
    std::string name;
    const std::size_t count = chain.labels.size();
    for (std::size_t index = 0; index < count; ++index) {
        if (index > 0)
            name += " → ";
        if (count > most && index == most - 3) {
            name += "…";
            index = count - 3;
            continue;
        }
        name += elided(device.text(chain.labels[index]), 40);
    }
    return name;
}

} // namespace npuscope
