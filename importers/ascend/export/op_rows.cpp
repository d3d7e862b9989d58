#include "ascend/export/op_rows.h"

#include "ascend/common/vocabulary.h"

namespace npuscope {

void OpRows::reserve(std::size_t rows)
{
    forEachColumn([rows](OpColumnName, auto& column) { column.reserve(rows); }, ops);
    step.reserve(rows);
    task.reserve(rows);
}

void OpRows::keep(std::span<const Row> rows)
{
    ops.keep(rows);
    keepRowsOfAll(rows, step, task, unitUnknown, slice);
}

void OpRows::sortByStart()
{
    const std::vector<Row> order =
        orderIfUnsorted(ops.size(), [this](Row a, Row b) { return ops.start[a] < ops.start[b]; });
    if (!order.empty())
        keep(order);
}

std::size_t OpRows::dropRepeatedRows()
{
    const auto areAlike = [this](Row a, Row b) {
        return ops.start[a] == ops.start[b] && ops.duration[a] == ops.duration[b] &&
               ops.name[a] == ops.name[b] && ops.stream[a] == ops.stream[b] && task[a] == task[b];
    };
    std::vector<bool> isRepeat(ops.size());
    for (Row row = 1; row < ops.size();) {
        // A repeat starts over with the first row, and goes on as the table did. One row alike may be chance.
        Row length = 0;
        while (length < row && row + length < ops.size() && areAlike(row + length, length))
            ++length;
        if (length >= 2 && (ops.isTimed(0) || task[0] != task[1]) && !areAlike(0, 1))
            std::fill_n(isRepeat.begin() + row, length, true);
        row += std::max<Row>(length, 1);
    }
    // Any other part may be there twice too. A task with an id cannot start twice at one time.
    const std::vector<Row> order =
        orderIfUnsorted(ops.size(), [this](Row a, Row b) { return ops.start[a] < ops.start[b]; });
    for (Row position = 1; position < ops.size(); ++position) {
        const Row row = order.empty() ? position : order[position];
        const Row before = order.empty() ? position - 1 : order[position - 1];
        if (areAlike(row, before) && task[row] != 0 && ops.isTimed(row) && ops.unit[row] == ops.unit[before])
            isRepeat[row] = true;
    }
    if (std::ranges::find(isRepeat, true) == isRepeat.end())
        return 0;
    std::vector<Row> kept = allRows(ops.size());
    const std::size_t dropped = std::erase_if(kept, [&](Row row) { return isRepeat[row]; });
    keep(kept);
    return dropped;
}

bool OpRows::hasUnknownUnits() const
{
    return std::ranges::count(unitUnknown.values(), true) > 0;
}

void OpRows::settleCarriers(const StringPool& strings)
{
    PerString isCarrier(strings, carriesCollective);
    bool hasCarriers = false;
    bool hasCollectives = false;
    for (Row row = 0; row < ops.size(); ++row) {
        if (isCarrier(ops.name[row])) {
            hasCarriers = true;
            ops.unit[row] = Unit::Communication;
            unitUnknown.set(row, false);
        } else {
            hasCollectives = hasCollectives || ops.unit[row] == Unit::Communication;
        }
    }
    if (!hasCarriers || !hasCollectives)
        return;
    std::vector<Row> others = allRows(ops.size());
    std::erase_if(others, [&](Row row) { return isCarrier(ops.name[row]); });
    keep(others);
}

void OpRows::inferTypes(CaptureBuilder& builder)
{
    StringPool& strings = builder.strings();
    PerString typeOf(strings, [&](std::string_view name) { return strings.intern(typeFromName(name)); });
    bool inferred = false;
    for (Row row = 0; row < ops.size(); ++row) {
        if (ops.type[row] == StringId::None) {
            ops.type[row] = typeOf(ops.name[row]);
            inferred = true;
        }
    }
    if (inferred)
        builder.note(Message("note.types-inferred"));
}

} // namespace npuscope
