#include "ascend/export/op_csv_rows.h"

#include "ascend/common/vocabulary.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {

namespace {

bool isZero(CsvReader& csv, CsvColumn column)
{
    const std::string_view cell = csv.text(column);
    return cell == "0" ||
           (!cell.empty() && (cell.front() < '1' || cell.front() > '9') && csv.real(column) == 0);
}

} // namespace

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

std::vector<CsvColumn> OpCsvColumns::keptWhole() const
{
    return {name,      start,     duration,  type,       device,     stream,
            inputs[0], inputs[1], inputs[2], outputs[0], outputs[1], outputs[2]};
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

OpRowParser::OpRowParser(const CsvReader& whole, StringPool& strings, std::shared_ptr<const Path> keeper)
    : m_csv(whole, m_block.problems), m_columns(m_csv.header()),
      m_cores{CoreColumns(m_csv.header(), "aic_", "aicore_time(us)"),
              CoreColumns(m_csv.header(), "aiv_", "aiv_time(us)"),
              CoreColumns(m_csv.header(), "", "aicore_time(us)")},
      m_texts(strings, decodeText),
      m_shapes(strings, [](std::string_view text) { return decodeText(replaced(text, "\"", "")); }),
      m_types(strings, [](std::string_view text) { return decodeText(dataTypeNames(text)); }),
      m_formats(strings, [](std::string_view text) { return decodeText(formatNames(text)); }),
      m_streams(strings, [](std::string_view text) { return laneName(LaneKind::Stream, decodeText(text)); }),
      m_arguments(m_csv, m_columns.keptWhole(), std::move(keeper))
{
    // The last core shares `aicore_time(us)` with the first, so the column is checked only there.
    m_cores.back().time.reset();
}

TensorList OpRowParser::readTensors(const std::array<CsvColumn, 3>& columns)
{
    return {m_shapes(m_csv.text(columns[0])), m_types(m_csv.text(columns[1])),
            m_formats(m_csv.text(columns[2]))};
}

PipeRatios OpRowParser::readPipes(Nanos duration)
{
    PipeRatios pipes;
    double coreTime = 0;
    for (const CoreColumns& core : m_cores) {
        coreTime = std::max(coreTime, m_csv.real(core.time).value_or(0) * 1000);
        // Counters are sometimes garbage, which shows in a core time far above the op's own.
        if (coreTime > 2 * static_cast<double>(duration)) {
            m_block.countersUnreliable = true;
            return {};
        }
        if (core.ratios.empty() || isZero(m_csv, core.cycles))
            continue;
        for (const auto& [column, pipe] : core.ratios)
            pipes.raise(pipe, m_csv.real(column).value_or(-1));
    }
    if (coreTime > 0 && pipes.isRecorded())
        pipes.raiseCoreShare(coreTime / static_cast<double>(duration));
    return pipes;
}

void OpRowParser::readOp(Op& op)
{
    op.name = m_texts(m_csv.text(m_columns.name));
    op.type = m_texts(m_csv.text(m_columns.type));
    op.stream = m_streams(m_csv.text(m_columns.stream));
    op.inputs = readTensors(m_columns.inputs);
    op.outputs = readTensors(m_columns.outputs);
    op.pipes = readPipes(op.duration);
    op.args = ArgsId{m_arguments.add()};
    if (op.name == StringId::None)
        op.name = op.type != StringId::None ? op.type : m_texts("N/A");
}

/// An op whose start cannot be read keeps its duration, and stays off the timeline.
void OpRowParser::readStart(OpBlock::Entry& entry)
{
    if (m_columns.startHasNoUnit) {
        entry.wait = m_csv.scaled(m_columns.wait, 3).value_or(0);
    } else if (const Nanos plain = parsePlainScaled(m_csv.text(m_columns.start), 3); plain >= 0) {
        entry.op.start = plain;
        return;
    }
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
    m_block.bytes = m_csv.handedText().size();
    m_arguments.begin();
    while (m_csv.next()) {
        const std::string_view unit = m_csv.text(m_columns.unit);
        const std::optional<Unit> spelled = spelledUnit(unit);
        if (!spelled && m_csv.text(m_columns.type).empty() && m_csv.isSumRow()) {
            m_csv.report(ProblemKind::SumRow);
            continue;
        }
        // A row with neither a name nor a unit is a control task.
        if (m_csv.text(m_columns.name).empty() && !spelled)
            continue;
        const std::optional<Nanos> duration = m_csv.scaled(m_columns.duration, 3);
        if (!isPlausibleDuration(duration)) {
            m_csv.report(duration ? ProblemKind::Unfinished : ProblemKind::BadTimestamp);
            continue;
        }
        OpBlock::Entry& entry = m_block.entries.emplace_back(m_blankEntry);
        entry.op.duration = *duration;
        entry.op.unit = spelled.value_or(Unit::Other);
        readOp(entry.op);
        if (m_columns.device)
            entry.device = parseIndex(m_csv.text(m_columns.device));
        entry.step = m_csv.scaled(m_columns.step, 0).value_or(-1) + 1;
        entry.task = m_csv.scaled(m_columns.task, 0).value_or(-1) + 1;
        entry.unitUnknown = unit.empty();
        entry.taskType = spelled ? StringId::None : m_texts(unit);
        readStart(entry);
    }
    m_block.args = m_arguments.end();
    return m_block;
}

} // namespace npuscope
