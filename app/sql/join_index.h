#pragma once

#include "base/progress.h"
#include "sql/sql_tables.h"

#include <unordered_set>

namespace npuscope {

/// The columns by which a join looks up the rows of a table.
struct JoinKeys {
    SqlTable table = SqlTable::Run;
    /// The join gives a value for each of these.
    std::vector<int> equal;
    /// It gives a lower and an upper bound for this one.
    std::optional<int> bounded;
    /// A bit for each column that the query reads.
    std::uint64_t usedColumns = 0;

    bool operator==(const JoinKeys&) const = default;
};

/// A copy of the columns that a query reads, sorted by the keys of a join. SQLite builds such an index by
/// itself only for its own tables. Being a copy, it lets the captures leave memory.
class JoinIndex {
public:
    /// A half-open range of positions in the index.
    using Range = std::pair<std::size_t, std::size_t>;

    explicit JoinIndex(JoinKeys keys);

    /// `firstId` is the row id of the first of `rows`.
    void add(const SqlRows& rows, std::int64_t firstId, const Progress& progress);
    /// Call it once, after the last `add`. O(n log n).
    void sort();

    /// `values` has one for each of `JoinKeys::equal`, then the two bounds if there are any. The range holds
    /// all rows that match and perhaps others, so the caller checks each. O(log n).
    Range find(std::span<const SqlValue> values) const;
    SqlValue cell(std::size_t position, int column) const;
    std::int64_t rowId(std::size_t position) const { return m_entries[position].rowId; }

    std::size_t bytes() const;

private:
    struct Entry {
        std::uint64_t hash = 0;
        double bounded = 0;
        std::int64_t rowId = 0;
        std::size_t firstCell = 0;
    };

    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming)
    };

    SqlValue copyOf(const SqlValue& value);

    JoinKeys m_keys;
    std::vector<int> m_usedColumns;
    std::vector<Entry> m_entries;
    std::vector<SqlValue> m_cells;
    std::unordered_set<std::string, TextHash, std::equal_to<>> m_texts;
    std::size_t m_textBytes = 0;
};

} // namespace npuscope
