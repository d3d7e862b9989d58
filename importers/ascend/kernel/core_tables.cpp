#include "ascend/kernel/core_tables.h"

#include "ascend/common/vocabulary.h"
#include "io/csv_reader.h"
#include "io/folder.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <fmt/format.h>
#include <map>

namespace npuscope {

namespace {

/// Each is the start of a file's name, in the order of reading. "Memory" also covers MemoryL0 and MemoryUB.
/// The L2 table is last, since on a 310P it alone has no time.
constexpr std::string_view coreTableStems[] = {"PipeUtilization", "ArithmeticUtilization", "Memory",
                                               "ResourceConflictRatio", "L2Cache"};

// A title in the next three tables follows "aic_" or "aiv_".

constexpr std::pair<std::string_view, CoreRatio> hitRateColumns[] = {
    {"total_hit_rate(%)", CoreRatio::L2Hit},
    {"l2_cache_hit_rate(%)", CoreRatio::L2Hit},
    {"read_hit_rate(%)", CoreRatio::L2ReadHit},
    {"write_hit_rate(%)", CoreRatio::L2WriteHit}};

constexpr std::pair<std::string_view, CoreRatio> ratioColumns[] = {
    {"icache_miss_rate", CoreRatio::InstructionMiss},
    {"vec_total_cflt_ratio", CoreRatio::Conflict},
    {"vec_bankgroup_cflt_ratio", CoreRatio::BankGroupConflict},
    {"vec_bank_cflt_ratio", CoreRatio::BankConflict},
    {"vec_resc_cflt_ratio", CoreRatio::ResourceConflict},
    {"vec_mte_cflt_ratio", CoreRatio::TransferConflict},
    {"vec_stu_cflt_ratio", CoreRatio::StoreConflict},
    {"vec_ldu_cflt_ratio", CoreRatio::LoadConflict},
    {"vec_sfu_cflt_ratio", CoreRatio::SpecialFunctionConflict}};

constexpr std::pair<std::string_view, DataPath> rateColumns[] = {
    {"main_mem_read_bw", DataPath::GmToCore},    {"main_mem_write_bw", DataPath::CoreToGm},
    {"l1_write_bw", DataPath::IntoL1},           {"l1_read_bw", DataPath::OutOfL1},
    {"l0a_write_bw", DataPath::L1ToL0a},         {"l0b_write_bw", DataPath::L1ToL0b},
    {"l0a_read_bw", DataPath::L0aToCube},        {"l0b_read_bw", DataPath::L0bToCube},
    {"l0c_write_bw_cube", DataPath::CubeToL0c},  {"l0c_read_bw_cube", DataPath::L0cToCube},
    {"l0c_read_bw", DataPath::L0cToVector},      {"l0c_write_bw", DataPath::VectorToL0c},
    {"gm_to_ub_bw", DataPath::GmToUb},           {"ub_to_gm_bw", DataPath::UbToGm},
    {"ub_write_bw_gm", DataPath::GmToUb},        {"ub_read_bw_gm", DataPath::UbToGm},
    {"ub_read_bw_vector", DataPath::UbToVector}, {"ub_write_bw_vector", DataPath::VectorToUb},
    {"ub_read_bw_scalar", DataPath::UbToScalar}, {"ub_write_bw_scalar", DataPath::ScalarToUb}};

/// These titles have no prefix. The path from L1 to GM is left out: the vendor only estimates it, and gives a
/// kernel that never uses L1 some traffic there.
constexpr std::pair<std::string_view, DataPath> amountColumns[] = {{"read_main_memory", DataPath::GmToCore},
                                                                   {"write_main_memory", DataPath::CoreToGm},
                                                                   {"GM_to_L1", DataPath::GmToL1},
                                                                   {"L0C_to_L1", DataPath::L0cToL1},
                                                                   {"L0C_to_GM", DataPath::L0cToGm},
                                                                   {"GM_to_UB", DataPath::GmToUb},
                                                                   {"UB_to_GM", DataPath::UbToGm}};

/// The counters in the current row of a table, which is about one core.
class CoreRow {
public:
    CoreRow(CsvReader& csv, Unit unit) : m_csv(csv), m_prefix(unit == Unit::AiVector ? "aiv_" : "aic_") {}

    std::optional<double> number(std::string_view title) const
    {
        const std::optional<double> value = m_csv.real(m_csv.header().find({title}));
        return value >= 0 && value <= largestCoreCounter / 1024 ? value : std::nullopt;
    }
    /// Reads the column that has the prefix of this kind of core.
    std::optional<double> own(std::string_view name, std::string_view ending = {}) const
    {
        return number(fmt::format("{}{}{}", m_prefix, name, ending));
    }

private:
    CsvReader& m_csv;
    std::string_view m_prefix;
};

void takePipe(CoreRun& run, const CoreRow& row, std::string_view name, Pipe pipe)
{
    if (const std::optional<double> share = row.own(name, "_ratio"))
        run.pipes.raise(pipe, *share);
    if (const std::optional<double> share = row.own(name, "_wait_ratio"))
        run.blocked.raise(pipe, *share);
    std::optional<Nanos>& time = run.pipeTimes[static_cast<std::size_t>(pipe)];
    if (const std::optional<double> micros = row.own(name, "_time(us)"))
        time = std::min(std::max<Nanos>(time.value_or(0), std::llround(*micros * 1000)), longestDuration);
}

/// The profiler writes a hit rate of 0 for a core that made no such access.
void dropRatesWithoutAccesses(CoreRun& run, const CoreRow& row)
{
    const auto areZero = [&](std::initializer_list<std::string_view> counts) {
        return std::ranges::all_of(counts, [&](std::string_view name) { return row.own(name) == 0.0; });
    };
    const bool hasNoReads = areZero({"r0_read_cache_hit", "r0_read_cache_miss_allocate", "r1_read_cache_hit",
                                     "r1_read_cache_miss_allocate"}) ||
                            areZero({"read_close_hit", "read_close_miss", "read_far_hit", "read_far_miss"});
    const bool hasNoWrites =
        areZero({"write_cache_hit", "write_cache_miss_allocate"}) ||
        areZero({"write_close_hit", "write_close_miss", "write_far_hit", "write_far_miss"});
    if (hasNoReads)
        run.ratios[indexOf(CoreRatio::L2ReadHit)].reset();
    if (hasNoWrites)
        run.ratios[indexOf(CoreRatio::L2WriteHit)].reset();
    if (hasNoReads && hasNoWrites)
        run.ratios[indexOf(CoreRatio::L2Hit)].reset();
}

void takeRatios(CoreRun& run, const CoreRow& row)
{
    for (const auto& [name, ratio] : hitRateColumns) {
        if (const std::optional<double> percent = row.own(name); percent && *percent <= 100)
            run.ratios[indexOf(ratio)] = *percent / 100;
    }
    dropRatesWithoutAccesses(run, row);
    for (const auto& [name, ratio] : ratioColumns) {
        if (const std::optional<double> share = row.own(name))
            run.ratios[indexOf(ratio)] = share;
    }
}

void takeTraffic(CoreRun& run, const CoreRow& row)
{
    for (const auto& [name, path] : rateColumns) {
        if (const std::optional<double> rate = row.own(name, "(GB/s)"))
            run.traffic[indexOf(path)].rate = rate;
    }
    for (const auto& [name, path] : amountColumns) {
        PathTraffic& traffic = run.traffic[indexOf(path)];
        if (const std::optional<double> kilobytes = row.number(fmt::format("{}_datas(KB)", name)))
            traffic.bytes = *kilobytes * 1024;
        if (const std::optional<double> percent = row.number(fmt::format("{}_bw_usage_rate(%)", name)))
            traffic.usage = *percent / 100;
    }
}

/// Some paths have only an amount. The profiler's rates are over the op's time or over the core's, by the
/// kind of op and by its options, so the time is taken from a path that has both an amount and a rate.
void deriveMissingRates(CoreRun& run)
{
    const PathTraffic read = run.traffic[indexOf(DataPath::GmToCore)];
    for (PathTraffic& traffic : run.traffic) {
        if (traffic.rate || !traffic.bytes)
            continue;
        if (*traffic.bytes == 0)
            traffic.rate = 0;
        else if (read.rate > 0 && read.bytes >= 1)
            traffic.rate = std::min(*traffic.bytes / *read.bytes * *read.rate, largestCoreCounter);
    }
}

/// The runs of one launch, as its tables are read one after the other.
class CoreRunCollector {
public:
    explicit CoreRunCollector(CaptureBuilder& builder) : m_builder(builder) {}

    void read(const Path& file)
    {
        const auto isHeader = [](const CsvHeader& header) {
            return header.find({"block_id", "aic_time(us)", "aic_l2_cache_hit_rate(%)"}).has_value();
        };
        CsvReader csv(file, isHeader, m_builder);
        while (csv.next()) {
            CoreRun* run = runOfRow(csv);
            if (!run)
                continue;
            const CoreRow row(csv, run->unit);
            takePipe(*run, row, "cube", Pipe::Cube);
            for (const auto& [name, pipe] : namedPipes)
                takePipe(*run, row, name, pipe);
            takeRatios(*run, row);
            takeTraffic(*run, row);
        }
    }

    std::vector<CoreRun> finish() &&
    {
        std::ranges::for_each(m_runs, deriveMissingRates);
        return std::move(m_runs);
    }

private:
    /// Returns null if the row is skipped. A 310P has no blocks or cores in its tables, and so has one run.
    CoreRun* runOfRow(CsvReader& csv)
    {
        const CsvHeader& header = csv.header();
        const CsvColumn blockColumn = header.find({"block_id"});
        const std::optional<int> block = blockColumn ? wholeNumberIn(csv.text(blockColumn)) : 0;
        if (!block) {
            csv.report(csv.isSumRow() ? ProblemKind::SumRow : ProblemKind::BadRecord);
            return nullptr;
        }
        const StringId core = m_builder.strings().intern(decodeText(csv.text(header.find({"sub_block_id"}))));
        if (const auto known = m_indexOfCore.find({*block, core}); known != m_indexOfCore.end())
            return &m_runs[known->second];

        const std::optional<Nanos> onVector = parseMicros(csv.number(header.find({"aiv_time(us)"})));
        const std::optional<Nanos> onCube = parseMicros(csv.number(header.find({"aic_time(us)"})));
        const std::optional<Nanos> time = std::max(onVector, onCube);
        if (!isPlausibleDuration(time)) {
            if (header.find({"aic_time(us)", "aiv_time(us)"}))
                csv.report(ProblemKind::BadTimestamp);
            return nullptr;
        }
        m_indexOfCore.emplace(std::pair(*block, core), m_runs.size());
        return &m_runs.emplace_back(CoreRun{.block = *block,
                                            .core = core,
                                            .unit = onVector > onCube ? Unit::AiVector : Unit::AiCore,
                                            .time = *time});
    }

    CaptureBuilder& m_builder;
    std::vector<CoreRun> m_runs;
    std::map<std::pair<int, StringId>, std::size_t> m_indexOfCore;
};

bool isTableOfStem(const Path& file, std::string_view stem)
{
    return nameOf(file).starts_with(stem) && file.extension() == ".csv";
}

} // namespace

std::optional<int> wholeNumberIn(std::string_view cell)
{
    return parseIndex(cell.substr(0, cell.find('.')));
}

std::vector<CoreRun> readCoreTables(const Path& folder, CaptureBuilder& builder)
{
    CoreRunCollector collector(builder);
    const std::vector<Path> files = listFolder(folder).files;
    for (const std::string_view stem : coreTableStems) {
        for (const Path& file : files) {
            if (isTableOfStem(file, stem))
                readOrReport(file, builder, [&] { collector.read(file); });
        }
    }
    return std::move(collector).finish();
}

} // namespace npuscope
