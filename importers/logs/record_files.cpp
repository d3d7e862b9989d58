#include "logs/record_files.h"

#include "base/loose_json.h"
#include "base/strings.h"
#include "io/csv_row.h"
#include "io/importer.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "logs/line_reader.h"
#include "logs/log_names.h"
#include "logs/log_text.h"

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <numeric>

namespace npuscope {

namespace {

// TensorBoard: records of a length, its checksum, an `Event` and its checksum.

constexpr std::size_t eventHeadBytes = 12;

template <class Number>
Number numberInBytes(std::string_view bytes)
{
    Number number{};
    bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

/// The text of a `TensorProto` that holds one float or double, as TensorFlow 2 writes its scalars. Empty for
/// any other tensor.
std::string scalarOfTensor(protozero::pbf_reader tensor)
{
    using enum protozero::pbf_wire_type;
    constexpr int floatType = 1;
    constexpr int doubleType = 2;
    int type = 0;
    std::string content;
    while (tensor.next()) {
        switch (tensor.tag_and_type()) {
        case protozero::tag_and_type(1, varint): type = tensor.get_enum(); break;
        // Fields 4 to 6 are the raw bytes, the list of floats and the list of doubles.
        case protozero::tag_and_type(4, length_delimited):
        case protozero::tag_and_type(5, length_delimited):
        case protozero::tag_and_type(6, length_delimited): content = tensor.get_bytes(); break;
        default: tensor.skip();
        }
    }
    if (type == floatType && content.size() == sizeof(float))
        return fmt::to_string(numberInBytes<float>(content));
    if (type == doubleType && content.size() == sizeof(double))
        return fmt::to_string(numberInBytes<double>(content));
    return {};
}

/// Returns ", tag: value" for each scalar of a `Summary`.
std::string scalarsOfSummary(protozero::pbf_reader summary)
{
    using enum protozero::pbf_wire_type;
    std::string pairs;
    while (summary.next(1, length_delimited)) {
        std::string tag;
        std::string scalar;
        for (protozero::pbf_reader value = summary.get_message(); value.next();) {
            switch (value.tag_and_type()) {
            case protozero::tag_and_type(1, length_delimited): tag = value.get_string(); break;
            case protozero::tag_and_type(2, fixed32): scalar = fmt::to_string(value.get_float()); break;
            case protozero::tag_and_type(8, length_delimited):
                scalar = scalarOfTensor(value.get_message());
                break;
            default: value.skip();
            }
        }
        std::ranges::replace_if(tag, [](char c) { return c == '\n' || c == '\r'; }, ' ');
        if (!scalar.empty())
            pairs += fmt::format(", {}: {}", tag, scalar);
    }
    return pairs;
}

/// Makes a line of each event that has scalars.
class EventLines : public DerivedSource {
public:
    using DerivedSource::DerivedSource;

private:
    bool addPiece(ByteSource& file, std::string& lines) override
    {
        constexpr std::uint64_t largestEvent = 256 << 20;
        std::string head;
        file.append(head, eventHeadBytes);
        if (head.empty())
            return false;
        const auto length = numberInBytes<std::uint64_t>(head);
        if (head.size() < eventHeadBytes || length >= largestEvent) {
            setDamaged();
            return false;
        }
        const std::string event = file.readRest(length + 4);
        if (event.size() < length + 4) {
            setDamaged();
            return false;
        }
        try {
            addEvent({event.data(), length}, lines);
        } catch (const protozero::exception&) {
            setDamaged();
        }
        return true;
    }

    void addEvent(protozero::pbf_reader event, std::string& lines)
    {
        using enum protozero::pbf_wire_type;
        double wallTime = 0;
        std::int64_t step = 0;
        std::string scalars;
        while (event.next()) {
            switch (event.tag_and_type()) {
            case protozero::tag_and_type(1, fixed64): wallTime = event.get_double(); break;
            case protozero::tag_and_type(2, varint): step = event.get_int64(); break;
            case protozero::tag_and_type(5, length_delimited):
                scalars = scalarsOfSummary(event.get_message());
                break;
            default: event.skip();
            }
        }
        if (scalars.empty())
            return;
        // DeepSpeed counts samples in the field, and writes each such tag once a step. Keras counts epochs.
        const std::string tag = scalars.substr(0, scalars.find(':'));
        if (contains(tag, "/Samples/"))
            step = ++m_eventsOfTag[tag];
        lines += fmt::format("wall_time: {:.6f}, {}: {}{}\n", wallTime,
                             tag.starts_with(", epoch_") ? "epoch" : "step", step, scalars);
    }

    std::map<std::string, std::int64_t> m_eventsOfTag;
};

// Lists of JSON objects: Hugging Face's trainer_state.json, and JSON lines that were saved as an array

constexpr std::string_view historyKey = "\"log_history\"";

/// Makes a line of each object of the list.
class ListLines : public DerivedSource {
public:
    ListLines(SourcePtr file, RecordFormat format) : DerivedSource(std::move(file)), m_format(format) {}

private:
    bool addPiece(ByteSource& file, std::string& lines) override
    {
        const std::string text = file.readRest(std::size_t{1} << 30);
        const bool isHistory = m_format == RecordFormat::TrainerState;
        std::vector<JsonMember> members;
        std::size_t at = text.find_first_of("{]", isHistory ? text.find(historyKey) : 0);
        while (at != std::string::npos && text[at] == '{') {
            LooseJson json(text, at);
            if (json.object(members) != LooseJson::Status::Ok)
                break;
            lines += isHistory ? asPairs(members) : asJsonLine(members);
            lines += '\n';
            at = text.find_first_of("{]", json.position());
        }
        if (at == std::string::npos || text[at] != ']')
            setDamaged();
        return false;
    }

    static std::string asPairs(std::span<const JsonMember> members)
    {
        std::string line;
        for (const JsonMember& member : members)
            line += fmt::format("{}{}: {}", line.empty() ? "" : ", ", member.key,
                                member.value.substr(0, member.value.find_first_of("\r\n")));
        return line;
    }

    static std::string asJsonLine(std::span<const JsonMember> members)
    {
        std::string line;
        for (const JsonMember& member : members)
            line += fmt::format(R"({}"{}": {})", line.empty() ? "" : ", ", member.key, member.value);
        std::ranges::replace_if(line, isSpace, ' ');
        return '{' + line + '}';
    }

    RecordFormat m_format;
};

/// Whether `head` starts an array of objects that are no trace events, with no other text after it.
bool isArrayOfRecords(std::string_view head)
{
    static const Pattern start(R"(\A\s*\[\s*\{\s*")");
    if (!start.isFoundIn(head) || contains(head, "\"ph\""))
        return false;
    LooseJson json(head);
    std::string_view array;
    const LooseJson::Status status = json.value(array);
    return status == LooseJson::Status::Incomplete ||
           (status == LooseJson::Status::Ok && trimmed(head.substr(json.position())).empty());
}

// A table of metrics

struct MetricsHeader {
    char separator = ',';
    std::vector<std::string> names;
};

/// A header names a loss, or both a counter and a clock.
std::optional<MetricsHeader> metricsHeaderIn(std::string_view line)
{
    std::vector<std::string_view> cells;
    std::string unescaped;
    for (const char separator : csvSeparators) {
        splitRow(line, separator, cells, unescaped);
        std::ranges::transform(cells, cells.begin(), trimmed);
        const auto names = [&](LogWord word) {
            return std::ranges::any_of(cells, [&](std::string_view cell) { return hasLogWord(word, cell); });
        };
        const auto isNoName = [](std::string_view cell) {
            static const Pattern value(R"([:=]|(?:^|\s)-?\d[\d.]*(?:\s|$))");
            return cell.size() > 60 || value.isFoundIn(cell);
        };
        if (cells.size() > 1 && std::ranges::none_of(cells, isNoName) &&
            (names(LogWord::Loss) ||
             (names(LogWord::Counter) && (names(LogWord::SinceStart) || names(LogWord::StepTime)))))
            return MetricsHeader{separator, {cells.begin(), cells.end()}};
    }
    return std::nullopt;
}

/// Only the first numbers of a very long line become series, so a wide table's counters, times and losses go
/// first.
std::vector<std::size_t> orderOfColumns(std::span<const std::string> names)
{
    constexpr std::size_t widestInOrder = 64;
    std::vector<std::size_t> order(names.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    if (names.size() <= widestInOrder)
        return order;
    std::ranges::stable_partition(order, [&](std::size_t column) {
        return containsNoCase(names[column], "time") ||
               std::ranges::any_of(std::array{LogWord::Counter, LogWord::SinceStart, LogWord::StepTime,
                                              LogWord::StepRate, LogWord::Loss},
                                   [&](LogWord word) { return hasLogWord(word, names[column]); });
    });
    return order;
}

/// Makes a line of each row, under the number of the line that the row has in the file.
class TableLines : public DerivedSource {
public:
    using DerivedSource::DerivedSource;

private:
    bool addPiece(ByteSource& file, std::string& lines) override
    {
        if (!m_reader)
            m_reader.emplace(file);
        TextLine row;
        if (!m_reader->next(row))
            return false;
        // Rows that end in a bare return share a number.
        lines.append(
            std::max<std::uint64_t>(row.number - std::exchange(m_number, row.number), m_header ? 1 : 0), '\n');
        if (!m_header) {
            m_header = metricsHeaderIn(row.text);
            if (m_header)
                m_order = orderOfColumns(m_header->names);
            return true;
        }
        splitRow(row.text, m_header->separator, m_cells, m_unescaped);
        const bool isLabelled = std::ranges::any_of(m_cells, [](std::string_view cell) {
            return equalsNoCase(trimmed(cell), "total") || equalsNoCase(trimmed(cell), "sum") ||
                   trimmed(cell) == "合计";
        });
        if (isLabelled)
            return true;
        for (const std::size_t column : m_order) {
            if (column >= m_cells.size())
                continue;
            std::string cell(trimmed(m_cells[column]));
            if (const std::string plain = replaced(withoutGrouping(cell, m_header->separator), ",", ".");
                printedNumber(plain))
                cell = plain;
            if (!cell.empty())
                lines += fmt::format("{}: {}; ", m_header->names[column], cell);
        }
        return true;
    }

    std::optional<LineReader> m_reader;
    std::optional<MetricsHeader> m_header;
    std::vector<std::size_t> m_order;
    std::uint64_t m_number = 1;
    std::vector<std::string_view> m_cells;
    std::string m_unescaped;
};

/// A row that `isCut` by the end of the head may have fewer cells than the header.
bool isRowOfNumbers(std::string_view line, const MetricsHeader& header, bool isCut)
{
    std::vector<std::string_view> cells;
    std::string unescaped;
    splitRow(line, header.separator, cells, unescaped);
    return (cells.size() == header.names.size() || (isCut && cells.size() < header.names.size())) &&
           std::ranges::count_if(cells, [](std::string_view cell) { return parseReal(cell).has_value(); }) > 1;
}

/// A table of metrics has a header and then, perhaps after a row of units, a row of numbers. Only comments and
/// one title may come before, since a log may print a table too.
bool isMetricsTable(std::string_view head)
{
    std::vector<std::string_view> lines = split(head, contains(head, "\n") ? '\n' : '\r');
    std::erase_if(lines, [](std::string_view line) {
        return line.find_first_not_of(",; \t\r") == std::string_view::npos;
    });
    const auto isRow = [&](std::size_t at, const MetricsHeader& header) {
        const bool isCut = at + 1 == lines.size() && head.size() >= LooseFile::headBytes;
        return at < lines.size() && isRowOfNumbers(lines[at], header, isCut);
    };
    for (std::size_t at = 0, titles = 0; titles < 2 && at + 1 < lines.size(); ++at) {
        if (const std::optional<MetricsHeader> header = metricsHeaderIn(trimmed(lines[at])))
            return isRow(at + 1, *header) || isRow(at + 2, *header);
        if (!lines[at].starts_with('#'))
            ++titles;
    }
    return false;
}

} // namespace

std::optional<RecordFormat> recordFormatOf(std::string_view head)
{
    if (head.size() > eventHeadBytes && contains(head.substr(eventHeadBytes, 40), "brain.Event:"))
        return RecordFormat::TensorBoard;
    if (trimmed(head).starts_with('{') && contains(head, historyKey) && !isJsonLines(head))
        return RecordFormat::TrainerState;
    if (isArrayOfRecords(head))
        return RecordFormat::JsonArray;
    if (isMetricsTable(head))
        return RecordFormat::Table;
    return std::nullopt;
}

SourcePtr openLog(const Path& path, Progress* progress)
{
    const std::optional<RecordFormat> format = recordFormatOf(textHead(path, LooseFile::headBytes));
    if (format == RecordFormat::TensorBoard)
        return std::make_unique<EventLines>(openFile(path, progress));
    SourcePtr text = openText(path, progress);
    if (format == RecordFormat::TrainerState || format == RecordFormat::JsonArray)
        return std::make_unique<ListLines>(std::move(text), *format);
    if (format == RecordFormat::Table)
        return std::make_unique<TableLines>(std::move(text));
    return text;
}

bool isJsonLines(std::string_view head)
{
    static const Pattern twoLines(R"(\A\s*\{[^\n]*\}\s*\n\s*\{)");
    return twoLines.isFoundIn(head);
}

} // namespace npuscope
