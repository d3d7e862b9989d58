#pragma once

#include "base/loose_json.h"
#include "io/database.h"

#include <tuple>

namespace npuscope {

// What the vendor's analysis says about collectives and links, as JSON or as tables. Megabytes are decimal.

/// Holds a whole JSON file of the analysis. If it is damaged, the readable part is kept and the damage
/// reported.
class ReportFile {
public:
    ReportFile(const Path& path, CaptureBuilder& builder);

    /// An object of the third level, with the keys that lead to it.
    struct Entry {
        std::string_view first;
        std::string_view second;
        /// The third key is `name@hash`.
        std::string_view name;
        std::string_view hash;
        std::string_view object;
    };
    std::vector<Entry> entries() const;
    /// Returns the links of a mean step, if the file is a link matrix. `step` is the key that names the step.
    std::vector<Link> links(std::string_view Entry::* step) const;

private:
    std::string m_text;
};

/// `object` holds the time and bandwidth of one op on one rank.
Transfer transferIn(StringId name, std::string_view object);

/// Reads `communication.json`.
void readTransfers(const Path& path, const Device& device, CaptureBuilder& builder);
/// Reads the transfers and the links from `analysis.db`.
void readAnalysedTransfers(Database& analysis, const Device& device, CaptureBuilder& builder);
/// Reads a table that holds the link matrix of one rank or of a job.
std::vector<Link> readLinkTable(Database& database, std::string_view table, CaptureBuilder& builder);

struct ReportedTransfer {
    /// Only the tables of a job name the rank.
    std::optional<int> rank;
    std::string groupHash;
    Transfer transfer;
};

/// Reads the tables of the times and the bandwidths of collectives, of one rank or of a job.
std::vector<ReportedTransfer> readTransferTables(Database& database, std::string_view timeTable,
                                                 std::string_view bandwidthTable, CaptureBuilder& builder);

} // namespace npuscope
