#include "export/json_document.h"

#include "text/strings.h"

namespace npuscope {
namespace {

struct CellAsJson {
    Json operator()(std::monostate) const { return nullptr; }
    Json operator()(Unit unit) const { return keyOf(unit); }
    Json operator()(const auto& value) const { return value; }
};

} // namespace

Json newDocument()
{
    return {{"schema", 1}};
}

std::string documentText(const Json& document)
{
    // Paths need not be UTF-8. JSON escapes the other control characters, but not the one that a terminal
    // takes for the start of a command.
    return replaced(document.dump(2, ' ', false, Json::error_handler_t::replace), "\xc2\x9b", "\\u009b") + '\n';
}

Json rowsAsJson(const Table& table)
{
    Json rows = Json::array();
    for (const std::vector<Cell>& cells : table.rows) {
        Json& row = rows.emplace_back(Json::object());
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (std::holds_alternative<std::monostate>(cells[column]))
                continue;
            Json* place = &row;
            for (const std::string_view key : split(table.columns[column].key, '.'))
                place = &(*place)[std::string(key)];
            *place = std::visit(CellAsJson(), cells[column]);
        }
    }
    return rows;
}

} // namespace npuscope
