// What the benchmark measures npuscope against: one pass of a general JSON parser, or over every
// cell of a database, that keeps nothing.

#include "trace/strict_parser.h"

#include <nlohmann/json.hpp>
#include <sqlite3.h>

#include <fstream>
#include <iostream>

namespace {

template <class Visit>
void forEachRow(sqlite3* database, const std::string& sql, Visit visit)
{
    sqlite3_stmt* rows = nullptr;
    sqlite3_prepare_v2(database, sql.c_str(), -1, &rows, nullptr);
    while (sqlite3_step(rows) == SQLITE_ROW)
        visit(rows);
    sqlite3_finalize(rows);
}

bool scanDatabase(const char* file)
{
    sqlite3* database = nullptr;
    sqlite3_open_v2(file, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    std::uint64_t cells = 0;
    forEachRow(database, "SELECT name FROM sqlite_master WHERE type = 'table'", [&](sqlite3_stmt* table) {
        forEachRow(database,
                   std::string("SELECT * FROM ") + reinterpret_cast<const char*>(sqlite3_column_text(table, 0)),
                   [&](sqlite3_stmt* row) {
                       for (int column = 0; column < sqlite3_column_count(row); ++column)
                           cells += sqlite3_column_int64(row, column) != 0 ? 1 : 0;
                   });
    });
    sqlite3_close(database);
    return cells > 0;
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 2) {
        std::cout << npuscope::StrictParser::implementation() << '\n';
        return 0;
    }
    if (std::string_view(argv[1]).ends_with(".db"))
        return scanDatabase(argv[1]) ? 0 : 1;
    std::ifstream file(argv[1], std::ios::binary);
    // The handler that `accept` uses does nothing for each event of the SAX pass.
    return nlohmann::json::accept(file) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
