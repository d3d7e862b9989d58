#include "export/json_document.h"

#include "base/strings.h"

#include <span>

namespace npuscope {
namespace {

struct CellAsJson {
    Translator translate;

    JsonValue operator()(const Phrase& phrase) const { return translate(*phrase.message); }
    JsonValue operator()(std::monostate) const { return nullptr; }
    JsonValue operator()(Unit unit) const { return keyOf(unit); }
    JsonValue operator()(const auto& value) const { return value; }
};

} // namespace

JsonValue newDocument()
{
    return {{"schema", 1}};
}

std::string documentText(const JsonValue& document)
{
    // Paths need not be UTF-8. JSON escapes the other control characters, but not the one that a terminal
    // takes for the start of a command.
    return replaced(document.dump(2, ' ', false, JsonValue::error_handler_t::replace), "\xc2\x9b", "\\u009b") +
           '\n';
}

JsonValue rowsAsJson(const Table& table, Translator translate)
{
    JsonValue rows = JsonValue::array();
    for (const std::vector<Cell>& cells : table.rows) {
        JsonValue& row = rows.emplace_back(JsonValue::object());
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (std::holds_alternative<std::monostate>(cells[column]))
                continue;
            JsonValue* place = &row;
            const TableColumn& kind = table.columns[column];
            if (kind.keyNests) {
                for (const std::string_view key : split(kind.key, '.'))
                    place = &(*place)[std::string(key)];
            } else {
                place = &row[kind.key];
            }
            *place = std::visit(CellAsJson{translate}, cells[column]);
        }
    }
    return rows;
}

JsonValue partTimesAsJson(const PartTimes& times)
{
    JsonValue json;
    for (const LayerPart part : partsOfLayers) {
        if (part != LayerPart::Unsplit)
            json[std::string(keyOf(part))] = times[part];
    }
    return json;
}

JsonValue messagesAsJson(std::span<const Message> messages, Translator translate)
{
    JsonValue texts = JsonValue::array();
    for (const Message& message : messages)
        texts.push_back(translate(message));
    return texts;
}

} // namespace npuscope
