#include "tables/op_totals.h"

#include "ascend/common/vocabulary.h"
#include "io/interner.h"
#include "io/text_source.h"

#include <set>

namespace npuscope {

namespace {

struct TotalRow : OpTotal {
    /// The most that the share which the table states for this row can be, allowing for rounding.
    std::optional<double> mostShare;
};

std::optional<double> mostShareIn(std::string_view percent)
{
    const std::optional<double> stated = parseReal(percent);
    if (!(stated > 0))
        return std::nullopt;
    const std::size_t mark = percent.find_first_of(".,");
    const double decimals = mark == std::string_view::npos ? 0 : static_cast<double>(percent.size() - mark - 1);
    return (*stated + std::pow(10, -decimals)) / 100;
}

/// A row of sums may have any label, so this goes by its figures.
void dropRowOfSums(std::vector<TotalRow>& rows, const std::string& file, CaptureBuilder& builder)
{
    std::int64_t calls = 0;
    double time = 0;
    for (const TotalRow& row : rows) {
        calls += row.op.calls;
        time += static_cast<double>(row.op.duration);
    }
    const auto sum = std::ranges::find_if(rows, [&](const TotalRow& row) {
        return 2 * std::int64_t{row.op.calls} == calls &&
               std::abs(2 * static_cast<double>(row.op.duration) - time) <= time / 2000;
    });
    // Two rows can be alike by chance.
    if (sum == rows.end() || (rows.size() < 3 && !(rows.back().mostShare > 1)))
        return;
    rows.erase(rows.size() < 3 ? rows.end() - 1 : sum);
    builder.report({ProblemKind::SumRow, file});
}

/// Each device's shares are of all its ops, so the largest row tells what all rows should add up to.
void checkShares(std::span<const TotalRow> rows, const std::string& file, CaptureBuilder& builder)
{
    std::map<int, std::pair<const TotalRow*, double>> largestAndSum;
    for (const TotalRow& row : rows) {
        auto& [largest, sum] = largestAndSum[row.device];
        if (!largest || row.op.duration > largest->op.duration)
            largest = &row;
        sum += static_cast<double>(row.op.duration);
    }
    for (const auto& [device, entry] : largestAndSum) {
        const auto& [largest, sum] = entry;
        if (!largest->mostShare || largest->op.duration == 0)
            return;
        const double present = *largest->mostShare * sum / static_cast<double>(largest->op.duration);
        if (present < 0.999) {
            builder.report(disagreementIn(file, 1 - present, Message("differs.shares", asShare(present))));
            return;
        }
    }
    confirmWhole(builder.capture(), file);
}

} // namespace

TimeColumn::TimeColumn(const CsvHeader& header, const std::string& stem)
{
    constexpr std::pair<std::string_view, int> units[] = {
        {"(ns)", 0},   {"(nsec)", 0}, {"(us)", 3},   {"(µs)", 3}, {"(μs)", 3},
        {"(usec)", 3}, {"(ms)", 6},   {"(msec)", 6}, {"(s)", 9},  {"(sec)", 9}};
    for (const auto& [unit, decimals] : units) {
        if (const CsvColumn column = header.find({stem + std::string(unit)})) {
            m_column = column;
            m_decimals = decimals;
        }
    }
}

std::optional<Nanos> TimeColumn::of(CsvReader& csv) const
{
    const std::string whole = m_decimals == 0 ? csv.wholeNumber(m_column) : std::string(csv.number(m_column));
    const std::optional<Nanos> time = parseScaled(whole, m_decimals);
    return time >= 0 ? time : std::nullopt;
}

bool isOpStatisticHeader(const CsvHeader& header)
{
    return header.hasAll({"OP Type", "Core Type", "Count"}) && TimeColumn(header, "Total Time");
}

Unit unitOfNsightRow(std::string_view name)
{
    if (startsWithNoCase(name, "[CUDA mem") || name.starts_with("[CUDA Unified Memory"))
        return Unit::Memory;
    return Unit::GpuKernel;
}

std::vector<OpTotal> readOpTotals(CsvReader& csv, CaptureBuilder& builder)
{
    const CsvHeader& header = csv.header();
    const TimeColumn total(header, "Total Time");
    const CsvColumn name = header.find({"OP Type", "Name", "Operation"});
    const CsvColumn count = header.find({"Instances", "Count", "Operations"});
    const CsvColumn coreType = header.find({"Core Type"});
    const CsvColumn device = header.find({"Device_id"});
    const CsvColumn share = header.find({"Ratio(%)", "Time (%)"});
    const auto unitOfRow = [&] {
        if (!coreType)
            return unitOfNsightRow(csv.text(name));
        if (carriesCollective(csv.text(name)))
            return Unit::Communication;
        return spelledUnit(csv.text(coreType)).value_or(Unit::Other);
    };
    Interner texts(builder.strings(), decodeText);
    UnknownTaskTypes unknown;
    std::set<std::string> seen;
    std::vector<TotalRow> rows;
    while (csv.next()) {
        const std::optional<Nanos> time = total.of(csv);
        const std::optional<std::int64_t> calls = parseScaled(csv.wholeNumber(count), 0);
        if (!spelledUnit(csv.text(coreType)) && csv.isSumRow()) {
            csv.report(ProblemKind::SumRow);
        } else if (!time || time > longestDuration ||
                   !(calls > 0 && calls <= std::numeric_limits<std::uint32_t>::max()) ||
                   csv.text(name).empty()) {
            csv.report(ProblemKind::BadRecord);
        } else if (!seen.emplace(trimmed(csv.rowText())).second) {
            csv.report(ProblemKind::RepeatedRows);
        } else {
            unknown.add(texts(csv.text(coreType)));
            const Op op{.duration = *time,
                        .name = texts(csv.text(name)),
                        .type = texts(csv.text(name)),
                        .unit = unitOfRow(),
                        .calls = static_cast<std::uint32_t>(*calls)};
            rows.push_back({{parseIndex(csv.text(device)).value_or(0), op}, mostShareIn(csv.number(share))});
        }
    }
    unknown.noteIn(builder, "note.unknown-tasks-counted");
    dropRowOfSums(rows, csv.file(), builder);
    checkShares(rows, csv.file(), builder);
    return {rows.begin(), rows.end()};
}

} // namespace npuscope
