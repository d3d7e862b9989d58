#pragma once

#include "base/column.h"
#include "base/message.h"
#include "present/table.h"

namespace npuscope {

/// An op, on the rank with that index in its run.
struct OpOfRank {
    std::size_t rank = 0;
    Row op = 0;
};

struct QueryResult {
    Table table;
    /// For each row, the op that its columns `op` and `device` name. In a run of one device, `op` is enough.
    std::vector<std::optional<OpOfRank>> ops;
    /// Whether there were more rows than were asked for.
    bool isCut = false;
};

/// The query is wrong, or wants to write. The text has SQLite's own message.
class QueryError : public MessageError {
public:
    using MessageError::MessageError;
};

struct ReadyQuery {
    /// The user can type the key in place of the SQL. The catalogue words it under `query.<key>`.
    std::string_view key;
    std::string_view sql;
};

std::span<const ReadyQuery> readyQueries();

} // namespace npuscope
