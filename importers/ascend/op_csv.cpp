#include "ascend/op_csv.h"

#include "analysis/statistics.h"
#include "ascend/vocabulary.h"
#include "io/interner.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "text/strings.h"

namespace npuscope {
namespace {

struct OpColumns {
    explicit OpColumns(const CsvHeader& header)
        : name(header.find({"Op Name", "Name"})),
          start(header.find({"Task Start Time(us)", "Start Time(us)", "Task Start Time"})),
          duration(header.find({"Task Duration(us)", "Duration(us)"})), type(header.find({"OP Type", "Type"})),
          unit(header.find({"Task Type", "Accelerator Core"})),
          wait(header.find({"Task Wait Time(us)", "Wait Time(us)"})),
          step(header.find({"Step Id", "Infer ID"})), device(header.find({"Device_id"})),
          stream(header.find({"Stream ID"})), task(header.find({"Task ID"})),
          inputs{header.find({"Input Shapes"}), header.find({"Input Data Types"}),
                 header.find({"Input Formats"})},
          outputs{header.find({"Output Shapes"}), header.find({"Output Data Types"}),
                  header.find({"Output Formats"})},
          startHasNoUnit(start == header.find({"Task Start Time"}))
    {
    }

    CsvColumn name, start, duration, type, unit, wait, step, device, stream, task;
    std::array<CsvColumn, 3> inputs, outputs;
    bool startHasNoUnit;
};

/// The counter columns of one core. A 910B has two: cube (`aic_`) and vector (`aiv_`).
struct CoreColumns {
    CoreColumns(const CsvHeader& header, const std::string& prefix, std::string_view timeName)
        : time(header.find({timeName})), cycles(header.find({prefix + "total_cycles"}))
    {
        for (const auto& [name, pipe] : namedPipes) {
            const std::string stem = prefix + std::string(name);
            if (const CsvColumn column = header.find({stem + "_ratio", stem + "_exe_ratio"}))
                ratios.emplace_back(column, pipe);
        }
    }

    CsvColumn time, cycles;
    std::vector<std::pair<CsvColumn, Pipe>> ratios;
};

class OpTableReader {
public:
    OpTableReader(const Path& path, CaptureBuilder& builder, Progress& progress)
        : m_builder(builder), m_csv(path, isOpTableHeader, builder, progress), m_columns(m_csv.header()),
          m_cores{CoreColumns(m_csv.header(), "aic_", "aicore_time(us)"),
                  CoreColumns(m_csv.header(), "aiv_", "aiv_time(us)"),
                  CoreColumns(m_csv.header(), "", "aicore_time(us)")},
          m_texts(builder.strings(), decodeText),
          m_shapes(builder.strings(),
                   [](std::string_view text) { return decodeText(replaced(text, "\"", "")); }),
          m_types(builder.strings(), [](std::string_view text) { return decodeText(dataTypeNames(text)); }),
          m_formats(builder.strings(), [](std::string_view text) { return decodeText(formatNames(text)); }),
          m_streams(builder.strings(),
                    [](std::string_view text) { return word("track.stream", decodeText(text)); })
    {
        const OpColumns& c = m_columns;
        const std::array inColumns{c.name,      c.start,      c.duration,   c.type,
                                   c.device,    c.stream,     c.inputs[0],  c.inputs[1],
                                   c.inputs[2], c.outputs[0], c.outputs[1], c.outputs[2]};
        for (std::size_t column = 0; column < m_csv.header().names().size(); ++column) {
            if (std::ranges::find(inColumns, column) == inColumns.end())
                m_packedColumns.push_back(column);
        }
    }

    void read(std::optional<int> device, RowsByDevice& byDevice)
    {
        while (m_csv.next()) {
            const std::string_view unit = m_csv.text(m_columns.unit);
            const std::optional<Unit> spelled = spelledUnit(unit);
            // A control task.
            if (m_csv.text(m_columns.name).empty() && !spelled)
                continue;
            const std::optional<Nanos> duration = parseMicros(m_csv.number(m_columns.duration));
            if (!duration || *duration < 0 || *duration > longestDuration) {
                m_csv.report(duration ? ProblemKind::Unfinished : ProblemKind::BadTimestamp);
                continue;
            }
            const std::optional<int> named = parseIndex(m_csv.text(m_columns.device));
            OpRows& rows = byDevice[named ? named : device];
            const Row row = rows.ops.append(readOp(*duration, spelled.value_or(Unit::Other)));
            rows.unitUnknown.set(row, unit.empty());
            rows.step.set(row, parseScaled(m_csv.number(m_columns.step), 0).value_or(-1) + 1);
            rows.task.set(row, parseScaled(m_csv.number(m_columns.task), 0).value_or(-1) + 1);
            readStart(rows.ops, row);
        }
        packArgs();
        settleStarts();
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

    TensorList readTensors(const std::array<CsvColumn, 3>& columns)
    {
        return {m_shapes(m_csv.text(columns[0])), m_types(m_csv.text(columns[1])),
                m_formats(m_csv.text(columns[2]))};
    }

    PipeRatios readPipes(Nanos duration)
    {
        PipeRatios pipes;
        for (const CoreColumns& core : m_cores) {
            // Counters are sometimes garbage, which shows in a core time far above the op's own.
            if (parseReal(m_csv.number(core.time)).value_or(0) * 1000 > 2 * static_cast<double>(duration)) {
                m_builder.note({"note.counters-unreliable"});
                return {};
            }
            if (core.ratios.empty() || parseReal(m_csv.number(core.cycles)) == 0)
                continue;
            for (const auto& [column, pipe] : core.ratios)
                pipes.raise(pipe, parseReal(m_csv.number(column)).value_or(-1));
        }
        return pipes;
    }

    Op readOp(Nanos duration, Unit unit)
    {
        if (m_packer.pendingBytes() > std::size_t{256} << 10)
            packArgs();
        m_entry.clear();
        for (const std::size_t column : m_packedColumns)
            m_entry.append(m_csv.text(column)).push_back(ArgsPacker::cellSeparator);
        Op op{.duration = duration,
              .name = m_texts(m_csv.text(m_columns.name)),
              .type = m_texts(m_csv.text(m_columns.type)),
              .unit = unit,
              .stream = m_streams(m_csv.text(m_columns.stream)),
              .inputs = readTensors(m_columns.inputs),
              .outputs = readTensors(m_columns.outputs),
              .pipes = readPipes(duration),
              .args = m_builder.capture().args.nextId(m_packer.add(m_entry))};
        if (op.name == StringId::None)
            op.name = op.type != StringId::None ? op.type : m_texts("N/A");
        return op;
    }

    void packArgs()
    {
        ArgsBlock block = m_packer.pack();
        for (const std::size_t column : m_packedColumns)
            block.keys.push_back(m_csv.header().names()[column]);
        m_builder.capture().args.append(std::move(block));
    }

    /// An op whose start cannot be read keeps its duration, and stays off the timeline.
    void readStart(OpTable& ops, Row row)
    {
        m_firstRows.try_emplace(&ops, row);
        const Nanos wait = m_columns.startHasNoUnit ? parseMicros(m_csv.number(m_columns.wait)).value_or(0) : 0;
        const std::string_view text = m_csv.number(m_columns.start);
        const std::optional<Nanos> asNanos = m_columns.startHasNoUnit ? parseScaled(text, 0) : std::nullopt;
        const std::optional<Nanos> asMicros = parseMicros(text);
        if (!asNanos && !asMicros) {
            m_csv.report(ProblemKind::BadStart);
        } else if (isRoundedAway(text)) {
            m_csv.report(ProblemKind::LostTimes);
            m_timesLost = true;
        } else {
            ops.start[row] = asMicros.value_or(OpTable::noStart);
            if (asNanos)
                m_bareStarts.push_back({&ops, row, *asNanos, ops.duration[row], wait, allDigits(text)});
        }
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
        return ratios.empty() ? m_bareStarts.front().isInteger : medianOf(ratios) > 30;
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
            else
                forgetZeroStarts(starts);
        }
    }

    void forgetZeroStarts(std::span<Nanos> starts)
    {
        std::optional<TimeRange> others;
        for (const Nanos start : starts) {
            if (start != 0 && start != OpTable::noStart)
                others = others.value_or(TimeRange{start, start}).hull({start, start});
        }
        const auto zeros = static_cast<std::uint64_t>(std::ranges::count(starts, 0));
        if (zeros == 0 || !others || !zeroIsFarFrom(*others))
            return;
        std::ranges::replace(starts, Nanos{0}, OpTable::noStart);
        m_builder.report({.kind = ProblemKind::ZeroStart, .file = m_csv.file(), .count = zeros});
    }

    CaptureBuilder& m_builder;
    CsvReader m_csv;
    OpColumns m_columns;
    std::array<CoreColumns, 3> m_cores;
    Interner m_texts, m_shapes, m_types, m_formats, m_streams;
    std::vector<std::size_t> m_packedColumns;
    ArgsPacker m_packer;
    std::string m_entry;
    /// Where this file's rows begin in each device's table.
    std::map<OpTable*, Row> m_firstRows;
    std::vector<Start> m_bareStarts;
    bool m_timesLost = false;
};

} // namespace

bool isOpTableHeader(const CsvHeader& header)
{
    if (header.names().size() < 3 || !header.find({"Task Duration(us)", "Duration(us)"}))
        return false;
    const OpColumns columns(header);
    return columns.name && columns.start;
}

void readOpTable(const Path& path, std::optional<int> device, RowsByDevice& rows, CaptureBuilder& builder,
                 Progress& progress)
{
    OpTableReader(path, builder, progress).read(device, rows);
}

} // namespace npuscope
