#pragma once

#include "io/input_error.h"
#include "io/progress.h"
#include "run/capture_builder.h"

#include <initializer_list>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace npuscope {

/// Whether a file that starts with `head` is an SQLite database.
bool looksLikeDatabase(std::string_view head);

/// An SQLite file that nobody vouches for. Nothing is written beside it, and nothing stored in it is run:
/// views, triggers, virtual tables and generated columns do not exist here. For one thread at a time.
/// Names of tables and columns match whatever their case and underscores.
class Database {
public:
    /// Throws `InputError` and `Cancelled`. A file that is cut off or has a pending write-ahead log is read
    /// through a private copy. `progress` advances by the bytes of the pages that are read.
    Database(Path path, Progress& progress);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    const Path& path() const { return m_path; }
    bool hasTable(std::string_view table) const;
    bool hasColumn(std::string_view table, std::string_view column) const;
    /// Whether it is cut off, or a table that was read broke off.
    bool damaged() const { return m_damaged; }

private:
    friend class TableReader;
    class PrivateCopy;
    struct Closer {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };
    using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

    void open(const std::string& uri);
    /// Null on an error.
    Statement prepare(const std::string& sql) const;
    /// SQLite's result code. Throws `Cancelled` and `std::bad_alloc`.
    int step(sqlite3_stmt* statement) const;
    std::vector<std::string> columnsOf(std::string_view table) const;
    void countPagesRead();

    Path m_path;
    Progress& m_progress;
    std::uint64_t m_bytes = 0;
    std::uint64_t m_pageBytes = 0;
    /// Damage found on opening, which the first reader reports.
    std::optional<Problem> m_unreported;
    bool m_isCut = false;
    bool m_damaged = false;
    std::unique_ptr<PrivateCopy> m_copy;
    std::unique_ptr<sqlite3, Closer> m_connection;
    std::vector<std::string> m_tables;
};

/// A table's column, if it has it.
using TableColumn = std::optional<int>;

/// Streams a table in the order of its rows. A missing table has no rows, and a missing column no values.
class TableReader {
public:
    /// Damage and skipped rows are reported to `builder`.
    TableReader(Database& database, std::string_view table, CaptureBuilder& builder);

    /// Selects the first of `aliases` that is there. Only before the first `next`.
    TableColumn column(std::initializer_list<std::string_view> aliases);
    /// Moves to the next row. Damage is reported and ends the table. Throws `Cancelled`.
    bool next();

    /// Also from text that spells an integer, and from a real that holds one.
    std::optional<std::int64_t> integer(TableColumn column) const;
    /// Finite values only.
    std::optional<double> real(TableColumn column) const;
    /// As stored, so perhaps not UTF-8; a number's spelling; empty for NULL. Valid until `next`.
    std::string_view text(TableColumn column);
    /// Counts the current row as skipped.
    void report(ProblemKind kind);

private:
    void breakOff(int code);

    Database& m_database;
    CaptureBuilder& m_builder;
    std::string m_table;
    std::vector<std::string> m_names;
    std::string m_selection;
    int m_selected = 0;
    Database::Statement m_statement;
    bool m_ended = false;
    std::uint64_t m_row = 0;
    std::uint64_t m_textBytes = 0;
};

} // namespace npuscope
