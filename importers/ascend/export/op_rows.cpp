#include "ascend/export/op_rows.h"

#include "ascend/common/vocabulary.h"

namespace npuscope {

void OpRows::keep(std::span<const Row> rows)
{
    ops.keep(rows);
    [&](auto&... columns) { (keepRows(columns, rows), ...); }(step, task, unitUnknown, slice);
}

void OpRows::sortByStart()
{
    const std::vector<Row> order =
        orderIfUnsorted(ops.size(), [this](Row a, Row b) { return ops.start[a] < ops.start[b]; });
    if (!order.empty())
        keep(order);
}

bool OpRows::hasUnknownUnits() const
{
    for (Row row = 0; row < ops.size() && unitUnknown.recorded(); ++row) {
        if (unitUnknown[row])
            return true;
    }
    return false;
}

void OpRows::settleCarriers(const StringPool& strings)
{
    PerString isCarrier(strings, carriesCollective);
    std::vector<Row> others;
    bool hasCollectives = false;
    for (Row row = 0; row < ops.size(); ++row) {
        if (isCarrier(ops.name[row])) {
            ops.unit[row] = Unit::Communication;
            unitUnknown.set(row, false);
        } else {
            others.push_back(row);
            hasCollectives = hasCollectives || ops.unit[row] == Unit::Communication;
        }
    }
    if (hasCollectives && others.size() < ops.size())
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
