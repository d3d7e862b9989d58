#include "ascend/export/op_csv_rows.h"

#include "ascend/common/vocabulary.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {

OpCsvColumns::OpCsvColumns(const CsvHeader& header)
    : name(header.find({"Op Name", "Name"})),
      start(header.find({"Task Start Time(us)", "Start Time(us)", "Task Start Time"})),
      duration(header.find({"Task Duration(us)", "Duration(us)"})), type(header.find({"OP Type", "Type"})),
      unit(header.find({"Task Type", "Accelerator Core"})),
      wait(header.find({"Task Wait Time(us)", "Wait Time(us)"})), step(header.find({"Step Id", "Infer ID"})),
      device(header.find({"Device_id"})), stream(header.find({"Stream ID"})), task(header.find({"Task ID"})),
      inputs{header.find({"Input Shapes"}), header.find({"Input Data Types"}), header.find({"Input Formats"})},
      outputs{header.find({"Output Shapes"}), header.find({"Output Data Types"}),
              header.find({"Output Formats"})},
      startHasNoUnit(start == header.find({"Task Start Time"}))
{
}

CoreColumns::CoreColumns(const CsvHeader& header, const std::string& prefix, std::string_view timeName)
    : time(header.find({timeName})), cycles(header.find({prefix + "total_cycles"}))
{
    for (const auto& [name, pipe] : namedPipes) {
        const std::string stem = prefix + std::string(name);
        if (const CsvColumn column = header.find({stem + "_ratio", stem + "_exe_ratio"}))
            ratios.emplace_back(column, pipe);
    }
}

OpRowParser::OpRowParser(const CsvReader& whole, StringPool& strings)
    : m_csv(whole, m_block.problems), m_columns(m_csv.header()),
      m_cores{CoreColumns(m_csv.header(), "aic_", "aicore_time(us)"),
              CoreColumns(m_csv.header(), "aiv_", "aiv_time(us)"),
              CoreColumns(m_csv.header(), "", "aicore_time(us)")},
      m_texts(strings, decodeText),
      m_shapes(strings, [](std::string_view text) { return decodeText(replaced(text, "\"", "")); }),
      m_types(strings, [](std::string_view text) { return decodeText(dataTypeNames(text)); }),
      m_formats(strings, [](std::string_view text) { return decodeText(formatNames(text)); }),
      m_streams(strings, [](std::string_view text) { return laneName(LaneKind::Stream, decodeText(text)); })
{
    const OpCsvColumns& c = m_columns;
    const std::array inColumns{c.name,      c.start,     c.duration,  c.type,       c.device,     c.stream,
                               c.inputs[0], c.inputs[1], c.inputs[2], c.outputs[0], c.outputs[1], c.outputs[2]};
    for (std::size_t column = 0; column < m_csv.header().names().size(); ++column) {
        if (std::ranges::find(inColumns, column) == inColumns.end())
            m_packedColumns.push_back(column);
    }
}

TensorList OpRowParser::readTensors(const std::array<CsvColumn, 3>& columns)
{
    return {m_shapes(m_csv.text(columns[0])), m_types(m_csv.text(columns[1])),
            m_formats(m_csv.text(columns[2]))};
}

PipeRatios OpRowParser::readPipes(Nanos duration)
{
    PipeRatios pipes;
    for (const CoreColumns& core : m_cores) {
        // Counters are sometimes garbage, which shows in a core time far above the op's own.
        if (m_csv.real(core.time).value_or(0) * 1000 > 2 * static_cast<double>(duration)) {
            m_block.countersUnreliable = true;
            return {};
        }
        if (core.ratios.empty() || m_csv.real(core.cycles) == 0)
            continue;
        for (const auto& [column, pipe] : core.ratios)
            pipes.raise(pipe, m_csv.real(column).value_or(-1));
    }
    return pipes;
}

Op OpRowParser::readOp(Nanos duration, Unit unit)
{
    std::size_t size = 0;
    for (const std::size_t column : m_packedColumns) {
        const std::string_view cell = m_csv.text(column);
        if (m_entry.size() <= size + cell.size())
            m_entry.resize(2 * (size + cell.size() + 1));
        size += cell.copy(&m_entry[size], cell.size());
        m_entry[size++] = ArgsPacker::cellSeparator;
    }
    Op op{.duration = duration,
          .name = m_texts(m_csv.text(m_columns.name)),
          .type = m_texts(m_csv.text(m_columns.type)),
          .unit = unit,
          .stream = m_streams(m_csv.text(m_columns.stream)),
          .inputs = readTensors(m_columns.inputs),
          .outputs = readTensors(m_columns.outputs),
          .pipes = readPipes(duration),
          .args = ArgsId{m_packer.add({m_entry.data(), size})}};
    if (op.name == StringId::None)
        op.name = op.type != StringId::None ? op.type : m_texts("N/A");
    return op;
}

/// An op whose start cannot be read keeps its duration, and stays off the timeline.
void OpRowParser::readStart(OpBlock::Entry& entry)
{
    entry.wait = m_columns.startHasNoUnit ? parseMicros(m_csv.number(m_columns.wait)).value_or(0) : 0;
    const std::string_view text = m_csv.number(m_columns.start);
    const std::optional<Nanos> asNanos = m_columns.startHasNoUnit ? parseScaled(text, 0) : std::nullopt;
    const std::optional<Nanos> asMicros = parseMicros(text);
    if (!asNanos && !asMicros) {
        m_csv.report(ProblemKind::BadStart);
    } else if (isRoundedAway(text)) {
        m_csv.report(ProblemKind::LostTimes);
        m_block.timesLost = true;
    } else {
        entry.op.start = asMicros;
        entry.asNanos = asNanos;
        entry.isInteger = asNanos && allDigits(text);
    }
}

OpBlock& OpRowParser::parse()
{
    m_block.entries.clear();
    m_block.problems.clear();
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
        m_block.entries.push_back({readOp(*duration, spelled.value_or(Unit::Other)),
                                   parseIndex(m_csv.text(m_columns.device)),
                                   parseScaled(m_csv.number(m_columns.step), 0).value_or(-1) + 1,
                                   parseScaled(m_csv.number(m_columns.task), 0).value_or(-1) + 1, unit.empty(),
                                   spelled ? StringId::None : m_texts(unit)});
        readStart(m_block.entries.back());
    }
    m_block.args = m_packer.pack();
    for (const std::size_t column : m_packedColumns)
        m_block.args.keys.push_back(m_csv.header().names()[column]);
    return m_block;
}

} // namespace npuscope
