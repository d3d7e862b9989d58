#include "export/memory_writers.h"

#include "base/strings.h"
#include "export/json_document.h"

#include <cmath>

namespace npuscope {

std::string memoryAsJson(const MemoryAnswer& answer, Translator translate)
{
    const MemoryOwners& owners = answer.owners;
    JsonValue json = newDocument();
    json.update({{"by", keyOf(owners.by)}, {"measure", answer.measure}, {"peak_bytes", owners.bytes}});
    if (owners.olderName.unplaced == Unplaced::BeforeCapture)
        json["before_capture_bytes"] = owners.olderBytes;
    if (const SnapshotDevice* device = answer.source.snapshotDevice()) {
        json.update({{"snapshot", fileNameIn(answer.source.snapshot()->path)},
                     {"device", device->id},
                     {"peak_event", owners.moment},
                     {"reserved_bytes", device->reservedBytes},
                     {"free_segment_bytes", device->freeSegmentBytes},
                     {"fragmented_bytes", device->fragmentedBytes},
                     {"largest_free_block_bytes", device->largestFreeBlock}});
    } else if (const std::optional<double> reserved = valueAt(answer.source.reserved(), owners.moment)) {
        json["reserved_bytes"] = std::llround(*reserved);
    }
    if (answer.growth.isChecked)
        json["growing"] = JsonValue::array();
    for (const GrowingOwner& owner : answer.growth.owners)
        json["growing"].push_back(
            {{"name", translate(titleOf(owner.name))}, {"bytes", owner.bytes}, {"count", owner.count}});
    if (answer.growth.steps > 0)
        json["growth_per_step_bytes"] = answer.growth.bytesPerStep;
    json["rows"] = rowsAsJson(answer.table.firstRows(owners.rows.size()), translate);
    return documentText(json);
}

std::string memoryDifferenceAsJson(const MemoryDifference& answer, Translator translate)
{
    JsonValue json = newDocument();
    json.update({{"by", keyOf(answer.by)},
                 {"measure", answer.measure},
                 {"base_bytes", answer.bytes[0]},
                 {"new_bytes", answer.bytes[1]},
                 {"delta_bytes", answer.bytes[1] - answer.bytes[0]}});
    if (!answer.remarks.empty())
        json["warnings"] = messagesAsJson(answer.remarks, translate);
    json["rows"] = rowsAsJson(answer.table, translate);
    return documentText(json);
}

} // namespace npuscope
