#include "ascend/export/op_csv.h"

#include "ascend/common/vocabulary.h"
#include "ascend/export/op_csv_rows.h"
#include "base/parallel.h"
#include "base/pipeline.h"
#include "base/statistics.h"
#include "io/arguments_in_file.h"
#include "store/lost_starts.h"

namespace npuscope {
namespace {

class OpTableReader {
public:
    OpTableReader(const Path& path, CaptureBuilder& builder, const ReadContext& context)
        : m_builder(builder), m_csv(path, isOpTableHeader, builder), m_fileBytes(sizeOf(path)),
          m_keeper(keeperOfArguments(path, context))
    {
    }

    void read(std::optional<int> device, RowsByDevice& byDevice)
    {
        const unsigned threads = threadsForOneFile();
        // A parser holds one block of rows. Each is made when first needed, since a small table needs one.
        std::vector<std::optional<OpRowParser>> parsers(threads + 1);
        std::vector<OpBlock*> blocks(parsers.size());
        const auto take = [&](std::size_t slot) {
            if (!parsers[slot])
                parsers[slot].emplace(m_csv, m_builder.strings(), m_keeper);
            return parsers[slot]->takeRows(m_csv);
        };
        runPipeline({.threads = threads,
                     .slots = parsers.size(),
                     .take = take,
                     .prepare = [&](std::size_t slot, unsigned) { blocks[slot] = &parsers[slot]->parse(); },
                     .stages = {[&](std::size_t slot, unsigned) { add(*blocks[slot], device, byDevice); }}});
        settleStarts();
        m_unknown.noteIn(m_builder, "note.unknown-tasks-counted");
    }

private:
    /// A start whose unit shows only once the whole table is read.
    struct Start {
        OpTable* ops;
        Row row;
        Nanos asNanos;
        Nanos duration;
        Nanos wait;
        bool isInteger;
    };

    void add(OpBlock& block, std::optional<int> device, RowsByDevice& byDevice)
    {
        PackedArgs& args = m_builder.capture().args;
        const bool isFirst = m_firstRows.empty();
        OpRows* current = nullptr;
        std::optional<int> currentDevice;
        for (OpBlock::Entry& entry : block.entries) {
            if (!current || entry.device != currentDevice) {
                currentDevice = entry.device;
                current = &byDevice[entry.device ? entry.device : device];
                m_firstRows.try_emplace(&current->ops, static_cast<Row>(current->ops.size()));
            }
            OpRows& rows = *current;
            entry.op.args = args.nextId(static_cast<std::uint32_t>(entry.op.args));
            const Row row = rows.ops.append(entry.op);
            rows.unitUnknown.set(row, entry.unitUnknown);
            rows.step.set(row, entry.step);
            rows.task.set(row, entry.task);
            if (entry.taskType != StringId::None)
                m_unknown.add(entry.taskType);
            if (entry.asNanos)
                m_bareStarts.push_back(
                    {&rows.ops, row, *entry.asNanos, entry.op.duration, entry.wait, entry.isInteger});
        }
        // Room that stays unused costs nothing, while growing copies the columns to new pages.
        if (isFirst && m_firstRows.size() == 1 && m_firstRows.begin()->second == 0)
            current->reserve(block.entries.size() * (m_fileBytes / block.bytes) * 5 / 4);
        args.append(std::move(block.args));
        for (Problem& problem : block.problems)
            m_builder.report(std::move(problem));
        if (block.countersUnreliable)
            m_builder.note(Message("note.counters-unreliable"));
        m_timesLost = m_timesLost || block.timesLost;
    }

    /// `Task Start Time` was nanoseconds in 2022 and microseconds a year later. Read as microseconds,
    /// nanoseconds put ops a thousand times further apart than their durations and waits allow.
    bool bareStartsAreNanos()
    {
        std::ranges::stable_sort(m_bareStarts, {}, &Start::asNanos);
        std::vector<double> ratios;
        for (std::size_t index = 1; index < m_bareStarts.size(); ++index) {
            const Start& before = m_bareStarts[index - 1];
            if (const Nanos expected = before.duration + m_bareStarts[index].wait; expected > 0)
                ratios.push_back(shareOf(m_bareStarts[index].asNanos - before.asNanos, expected) * 1000);
        }
        if (ratios.empty())
            return m_bareStarts.front().isInteger;
        return medianOf(ratios) > 30;
    }

    void settleStarts()
    {
        if (!m_bareStarts.empty() && bareStartsAreNanos()) {
            for (const Start& start : m_bareStarts)
                start.ops->start[start.row] = start.asNanos;
        }
        for (const auto& [ops, first] : m_firstRows) {
            const std::span starts = std::span(ops->start).subspan(first);
            if (m_timesLost)
                std::ranges::fill(starts, OpTable::noStart);
            else if (const std::uint64_t lost = forgetImpossibleStarts(starts); lost > 0)
                m_builder.report({.kind = ProblemKind::ZeroStart, .file = m_csv.file(), .count = lost});
        }
    }

    CaptureBuilder& m_builder;
    CsvReader m_csv;
    std::uint64_t m_fileBytes;
    /// The table's path if the arguments stay in the file, and null otherwise.
    std::shared_ptr<const Path> m_keeper;
    /// Where this file's rows begin in each device's table.
    std::map<OpTable*, Row> m_firstRows;
    std::vector<Start> m_bareStarts;
    UnknownTaskTypes m_unknown;
    bool m_timesLost = false;
};

} // namespace

bool isOpTableHeader(const CsvHeader& header)
{
    if (header.names().size() < 3 || !header.find({"Task Duration(us)", "Duration(us)"}))
        return false;
    const OpCsvColumns columns(header);
    return columns.name && columns.start;
}

void readOpTable(const Path& path, std::optional<int> device, RowsByDevice& rows, CaptureBuilder& builder,
                 const ReadContext& context)
{
    OpTableReader(path, builder, context).read(device, rows);
}

} // namespace npuscope
