#include "present/queries.h"

namespace npuscope {

std::span<const ReadyQuery> readyQueries()
{
    static constexpr ReadyQuery queries[] = {
        {"longest", "SELECT device, op, type, step, input_shapes, duration_ns\nFROM ops\nORDER BY duration_ns "
                    "DESC LIMIT 50"},
        {"by-module", "SELECT module, type, count(*) AS calls, sum(duration_ns) AS time_ns\nFROM ops WHERE "
                      "module IS NOT NULL\nGROUP BY module, type ORDER BY time_ns DESC LIMIT 50"},
        {"uneven", "SELECT device, op, type, input_shapes, max(duration_ns) AS longest_ns,\n  sum(duration_ns) "
                   "/ count(*) AS mean_ns, count(*) AS calls\nFROM ops GROUP BY device, type, input_shapes "
                   "HAVING calls > 2\nORDER BY longest_ns - mean_ns DESC LIMIT 50"},
        {"products", "SELECT type, input_shapes, sum(duration_ns) AS time_ns,\n  round(sum(flops) / "
                     "sum(duration_ns) / 1e3, 1) AS tflops\nFROM ops WHERE flops IS NOT NULL\nGROUP BY type, "
                     "input_shapes ORDER BY time_ns DESC LIMIT 50"},
        {"waits", "SELECT device, op, kind, role, moved_bytes, duration_ns,\n  duration_ns - transit_ns AS "
                  "wait_ns\nFROM collectives ORDER BY wait_ns DESC, duration_ns DESC LIMIT 50"},
        {"tables", "SELECT t.name AS \"table\", group_concat(c.name, ', ') AS columns\nFROM sqlite_schema t, "
                   "pragma_table_info(t.name) c GROUP BY t.name"},
    };
    return queries;
}

} // namespace npuscope
