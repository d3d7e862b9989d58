#pragma once

#include "hotspots/hotspots.h"
#include "present/table.h"
#include "questions/lacks.h"

namespace npuscope {

/// Which ops take most time.
struct HotspotAnswer {
    Table table;
    /// The ops behind each row of the table. It is null where the rows are MindSpore's averages.
    std::shared_ptr<const Hotspots> hotspots;
    /// What the reader must know before trusting the table. It may be empty.
    Message caveat;
    /// The lack is set if the capture does not record what the rows are grouped by.
    std::optional<Lack> lack;

    /// The first rows, with those of these columns that are not blank. Beside collectives, `share` brings
    /// `compute_share` with it.
    Table briefTable(std::size_t mostRows, std::vector<std::string_view> keys) const;
};

HotspotAnswer askHotspots(const Subject& subject, const HotspotQuery& query);

/// The longest of the ops behind the rows that `askHotspots` gives. Throws `LackError`.
Table askCalls(const Subject& subject, const HotspotQuery& query, std::optional<std::size_t> mostRows);

/// The cores of the longest op of each of those rows. Throws `LackError`.
Table askCores(const Subject& subject, const HotspotQuery& query);

/// The points of the roofline for the ops that `query` chooses. Its text is sought in the names of the points.
std::vector<AlikeCalls> askRoofline(const DeviceFigures& figures, const HotspotQuery& query);

} // namespace npuscope
