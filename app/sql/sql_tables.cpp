#include "sql/sql_tables.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "layers/call_tree.h"
#include "layers/layer_map.h"
#include "ops/names.h"
#include "present/model_tables.h"
#include "sql/field_list.h"
#include "sql/memory_rows.h"

#include <cassert>
#include <cmath>

#include <fmt/ranges.h>

namespace npuscope {

namespace {

template <class T>
std::optional<T> ifKnown(bool isKnown, T value)
{
    return isKnown ? std::optional(value) : std::nullopt;
}

/// The tree of a device's modules, which is built when a query first asks for it.
class ModulesOnDemand {
public:
    struct Module {
        std::string className;
        std::string path;
    };

    explicit ModulesOnDemand(FiguresPtr figures) : m_figures(std::move(figures)) {}

    const CallTree& tree()
    {
        if (m_tree)
            return *m_tree;
        const std::optional<PathKind> kind = moduleKindOf(*m_figures);
        if (kind)
            m_tree = buildCallTree(*m_figures, {*kind});
        else
            m_tree.emplace().nodes.resize(1);
        for (const TreeNode& node : m_tree->nodes) {
            const std::string above = m_modules.empty() ? std::string() : m_modules[node.parent].path;
            m_modules.push_back(
                {foldedName(node.name.text),
                 above.empty() ? node.name.text : above + std::string(treePathSeparator) + node.name.text});
        }
        return *m_tree;
    }
    const Module& ofNode(std::size_t node) const { return m_modules[node]; }
    const Module& ofOp(Row op) { return ofNode(tree().nodeOfOp.empty() ? 0 : m_tree->nodeOfOp[op]); }

private:
    FiguresPtr m_figures;
    std::optional<CallTree> m_tree;
    std::vector<Module> m_modules;
};

SqlRows deviceRow(std::int64_t key, const FiguresPtr& owner)
{
    const DeviceFigures& figures = *owner;
    FieldList list(owner, 1);
    list.add("device", "INTEGER PRIMARY KEY", [key](Row) { return key; });
    list.integer("rank", [&](Row) { return figures.device->rank; });
    list.integer("id", [&](Row) { return figures.device->id; });
    list.text("name", [&](Row) { return std::string_view(figures.device->name); });
    list.integer("op_count", [&](Row) { return figures.total.count; });
    list.integer("op_time_ns", [&](Row) { return figures.total.time; });
    list.integer("span_ns", [&](Row) {
        return ifKnown(figures.span.has_value(), figures.span.value_or(TimeRange()).length());
    });
    list.integer("busy_ns", [&](Row) { return ifKnown(figures.span.has_value(), figures.busy); });
    list.integer("typical_step_ns", [&](Row) { return figures.steps.typical; });
    list.integer("peak_memory_bytes", [&](Row) {
        const DeviceMemory& memory = figures.device->memory;
        return memory.peakIsImpossible() ? std::nullopt : memory.peakBytes;
    });
    return std::move(list).finish();
}

SqlRows stepRows(std::int64_t key, const FiguresPtr& owner)
{
    const DeviceFigures& figures = *owner;
    const std::vector<Step>& steps = figures.device->steps;
    FieldList list(owner, steps.size());
    list.device(key);
    list.integer("number", [&](Row row) { return steps[row].number; });
    list.integer("start_ns", [&](Row row) { return steps[row].start; });
    list.integer("duration_ns", [&](Row row) { return steps[row].duration; });
    list.integer("warmup", [&](Row row) { return figures.steps.isWarmup(row); });
    list.integer("covered", [&](Row row) { return steps[row].covered; });
    list.integer("inferred", [&](Row row) { return steps[row].inferred; });
    for (const Part part : allParts)
        list.integer(std::string(keyOf(part)) + "_ns", [&figures, part](Row row) {
            return ifKnown(figures.stepParts[row].has_value(), figures.stepParts[row].value_or(Parts())[part]);
        });
    list.integer("host_duration_ns", [&](Row row) {
        return ifKnown(steps[row].hostMark.has_value(), steps[row].hostMark.value_or(TimeRange()).length());
    });
    list.text("kind", [&](Row row) { return keyOf(steps[row].kind); });
    list.integer("requests", [&](Row row) { return steps[row].requests; });
    list.integer("tokens", [&](Row row) { return steps[row].tokens; });
    return std::move(list).finish();
}

/// The columns of the store that have a name in SQL.
void addStoredOpColumns(FieldList& list, const StringPool& strings, const OpTable& ops)
{
    const auto addText = [&](std::string name, auto idOf) {
        list.text(std::move(name), [&strings, idOf](Row row) { return strings[idOf(row)]; });
    };
    forEachColumn(
        [&](OpColumnName known, const auto& column) {
            using Value = std::decay_t<decltype(column[0])>;
            const std::string name(known.sql);
            if (name.empty())
                return;
            if constexpr (std::is_same_v<Value, StringId>) {
                addText(name, [&column](Row row) { return column[row]; });
            } else if constexpr (std::is_same_v<Value, Unit>) {
                list.text(name, [&column](Row row) { return keyOf(column[row]); });
            } else if constexpr (std::is_same_v<Value, TensorList>) {
                // Where a kernel's own inputs were not recorded, those of its framework op stand in.
                addText(name + "_shapes", [&column, &ops](Row row) {
                    return &column == &ops.inputs ? ops.shapes(row) : column[row].shapes;
                });
                addText(name + "_types", [&column](Row row) { return column[row].types; });
                addText(name + "_formats", [&column](Row row) { return column[row].formats; });
            } else if constexpr (std::is_integral_v<Value>) {
                list.integer(
                    name, [&column](Row row) { return ifKnown(column[row] != OpTable::noStart, column[row]); });
            }
        },
        ops);
}

/// The layers are inferred only once a query reads one of these columns.
void addLayerColumns(FieldList& list, const DeviceFigures& figures)
{
    list.text("phase", [&](Row row) {
        const LayerMap& map = layersOf(figures);
        return map.layerOf(row) ? std::optional(keyOf(*map.phasedPartOf(row).phase)) : std::nullopt;
    });
    list.integer("pass", [&](Row row) {
        const Layer* layer = layersOf(figures).layerOf(row);
        return layer ? std::optional(layer->pass) : std::nullopt;
    });
    list.integer("layer", [&](Row row) {
        const Layer* layer = layersOf(figures).layerOf(row);
        return layer ? std::optional(layer->number) : std::nullopt;
    });
    list.text("part", [&](Row row) {
        const LayerMap& map = layersOf(figures);
        return map.empty() ? std::nullopt : std::optional(keyOf(map.partOfOp[row]));
    });
}

std::string_view keyOfRole(SliceRole role)
{
    switch (role) {
    case SliceRole::None: break;
    case SliceRole::StepMark: return "step";
    case SliceRole::Module: return "module";
    case SliceRole::Frame: return "python";
    case SliceRole::FrameworkOp: return "framework_op";
    case SliceRole::Launch: return "launch";
    case SliceRole::Loader: return "loader";
    case SliceRole::Synchronize: return "synchronize";
    case SliceRole::Compile: return "compile";
    case SliceRole::Backward: return "backward";
    case SliceRole::Optimizer: return "optimizer";
    case SliceRole::UserRange: return "user_range";
    case SliceRole::Enqueue: return "enqueue";
    }
    return {};
}

/// Returns the id of the first slice of each track. The ids of its other slices follow.
std::vector<std::int64_t> firstSliceIdsOf(const Capture& capture, std::size_t number)
{
    std::vector<std::int64_t> ids;
    ids.reserve(capture.tracks.size());
    auto next = static_cast<std::int64_t>(number << 32);
    for (const Track& track : capture.tracks)
        ids.push_back(std::exchange(next, next + static_cast<std::int64_t>(track.slices.size())));
    return ids;
}

SqlRows sliceRows(const CapturePtr& capture, const Track& own, std::int64_t firstId)
{
    const StringPool& strings = capture->strings;
    FieldList list(capture, own.slices.size());
    list.integer("rank", [rank = capture->rank](Row) { return rank; });
    list.text("process", [&](Row) { return std::string_view(own.process); });
    list.text("thread", [&](Row) { return std::string_view(own.name); });
    list.text("name", [&](Row row) { return strings[own.slices.name[row]]; });
    list.text("category", [&](Row row) { return strings[own.slices.category[row]]; });
    list.integer("start_ns", [&](Row row) { return own.slices.start[row]; });
    list.integer("duration_ns", [&](Row row) { return own.slices.duration[row]; });
    list.integer("id", [firstId](Row row) { return firstId + row; });
    list.integer("parent", [&own, firstId](Row row) {
        const std::optional<Row> parent = own.slices.parentOf(row);
        return parent ? std::optional(firstId + *parent) : std::nullopt;
    });
    list.text("role", [&](Row row) { return keyOfRole(own.slices.role[row]); });
    return std::move(list).finish();
}

SqlRows opRows(std::int64_t key, std::size_t captureNumber, const FiguresPtr& owner)
{
    const DeviceFigures& figures = *owner;
    const Device& device = *figures.device.device;
    const OpTable& ops = device.ops;
    // For each op, the index of its step plus one.
    const auto stepOfOp = std::make_shared<std::vector<std::uint32_t>>(ops.size());
    for (std::uint32_t number = 1; const Step& step : device.steps) {
        if (step.start)
            std::fill(stepOfOp->begin() + ops.firstFrom(*step.start),
                      stepOfOp->begin() + ops.firstFrom(step.range().end), number);
        ++number;
    }
    FieldList list(owner, ops.size());
    list.device(key);
    list.integer("op", [](Row row) { return row; });
    list.integer("step", [&device, stepOfOp](Row row) {
        return (*stepOfOp)[row] == 0 ? std::nullopt : std::optional(device.steps[(*stepOfOp)[row] - 1].number);
    });
    addStoredOpColumns(list, figures.device.capture->strings, ops);
    const auto modules = std::make_shared<ModulesOnDemand>(owner);
    list.text("module", [modules](Row row) { return std::string_view(modules->ofOp(row).className); });
    list.text("module_path", [modules](Row row) { return std::string_view(modules->ofOp(row).path); });
    list.add("flops", "REAL", [&](Row row) {
        const double flops = arithmeticOf(device, figures.chipPeak, row).flops;
        return ifKnown(flops > 0, flops);
    });
    list.add("bytes", "REAL", [&](Row row) {
        const Work* work = device.workOf(row);
        return work && work->bytes > 0 ? std::optional(work->bytes * device.shareOfWork(row)) : std::nullopt;
    });
    list.integer("calls", [&ops](Row row) { return ops.callsOf(row); });
    addLayerColumns(list, figures);
    list.integer("launch", [&ops, firstIds = firstSliceIdsOf(*figures.device.capture, captureNumber)](Row row) {
        const SliceRef call = ops.launch[row];
        return call ? std::optional(firstIds[call.track] + call.row) : std::nullopt;
    });
    SqlRows rows = std::move(list).finish();
    // Queries may rely on the places of these. Any other column follows them.
    const std::vector<std::string_view> fixedOrder =
        split("device op name type unit start_ns duration_ns stream step input_shapes input_types "
              "output_shapes output_types framework_op input_formats output_formats framework_type "
              "framework_shapes framework_input_types module module_path flops bytes",
              ' ');
    std::ranges::stable_sort(rows.fields, {},
                             [&](const SqlField& field) { return std::ranges::find(fixedOrder, field.name); });
    return rows;
}

SqlRows moduleRows(std::int64_t key, const FiguresPtr& figures)
{
    const auto modules = std::make_shared<ModulesOnDemand>(figures);
    const std::vector<TreeNode>& nodes = modules->tree().nodes;
    // The root comes first, and the stand-ins for ops with no module last.
    FieldList list(modules, std::ranges::count_if(nodes, [](const TreeNode& node) {
                       return node.depth > 0 && node.name.unplaced == Unplaced::No;
                   }));
    list.device(key);
    list.text("path", [held = modules.get()](Row row) { return std::string_view(held->ofNode(row + 1).path); });
    list.text("name", [&](Row row) { return std::string_view(nodes[row + 1].name.text); });
    list.text("class",
              [held = modules.get()](Row row) { return std::string_view(held->ofNode(row + 1).className); });
    list.integer("depth", [&](Row row) { return nodes[row + 1].depth; });
    list.integer("op_count", [&](Row row) { return nodes[row + 1].count; });
    list.integer("time_ns", [&](Row row) { return nodes[row + 1].time; });
    list.integer("self_ns", [&](Row row) { return nodes[row + 1].selfTime; });
    list.integer("backward_ns", [&](Row row) { return nodes[row + 1].backwardTime; });
    return std::move(list).finish();
}

SqlRows collectiveRows(std::int64_t key, const FiguresPtr& owner)
{
    const DeviceRef& device = owner->device;
    const std::vector<Collective>& calls = device->collectives;
    FieldList list(owner, calls.size());
    list.device(key);
    list.integer("op", [&](Row row) { return calls[row].op; });
    list.text("kind", [&](Row row) { return keyOf(calls[row].kind); });
    list.text("process_group", [&](Row row) { return device.text(calls[row].group); });
    list.text("role", [&](Row row) {
        const ProcessGroup* group = groupOf(*device.capture, calls[row]);
        return group ? std::string_view(group->role) : std::string_view();
    });
    list.integer("duration_ns", [&](Row row) { return device->ops.duration[calls[row].op]; });
    list.integer("transit_ns", [&](Row row) { return calls[row].transit; });
    list.integer("bytes", [&](Row row) { return calls[row].bytes; });
    list.integer("moved_bytes", [&](Row row) { return calls[row].movedBytes; });
    list.integer("peer", [&](Row row) { return calls[row].peer; });
    return std::move(list).finish();
}

/// Returns the fields for a capture that holds nothing, which still have their names and types.
SqlRows emptyRowsOf(SqlTable table)
{
    const auto capture = std::make_shared<Capture>();
    capture->devices.emplace_back();
    capture->tracks.emplace_back();
    if (table == SqlTable::Run) {
        Run run;
        run.captures.push_back(std::make_shared<CaptureSummary>());
        return sqlRowsOfRun(run);
    }
    if (table == SqlTable::SnapshotBlocks) {
        Attachments attachments;
        attachments.snapshots.push_back(
            std::make_shared<MemorySnapshot>(MemorySnapshot{.devices = {SnapshotDevice()}}));
        return sqlRowsOfSnapshots(attachments).front();
    }
    if (table == SqlTable::Slices)
        return sqlRowsOfTracks(capture, 0).front();
    return sqlRowsOfDevice(
        table, 0, 0, std::make_shared<DeviceFigures>(DeviceRef{capture, capture->devices.data()}, Progress()));
}

} // namespace

bool isSqlNull(const SqlValue& value)
{
    const auto* real = std::get_if<double>(&value);
    return value == SqlValue() || value == SqlValue(std::string_view()) || (real && std::isnan(*real));
}

std::string_view keyOf(SqlTable table)
{
    constexpr std::array<std::string_view, allSqlTables.size()> keys{
        "run", "devices", "steps", "slices", "ops", "modules", "collectives", "allocations", "snapshot_blocks"};
    return keys[static_cast<std::size_t>(table)];
}

std::vector<bool> textColumnsOf(SqlTable table)
{
    std::vector<bool> areText;
    for (const SqlField& field : emptyRowsOf(table).fields)
        areText.push_back(field.type == "TEXT");
    return areText;
}

std::string schemaOf(SqlTable table)
{
    std::vector<std::string> columns;
    for (const SqlField& field : emptyRowsOf(table).fields)
        columns.push_back(fmt::format("{} {}", field.name, field.type));
    return fmt::format("CREATE TABLE {}({})", keyOf(table), fmt::join(columns, ", "));
}

SqlRows sqlRowsOfRun(const Run& run)
{
    const auto texts = std::make_shared<std::pair<std::string, std::string>>(validUtf8(run.name), run.format());
    FieldList list(texts, 1);
    list.text("name", [held = texts.get()](Row) { return std::string_view(held->first); });
    list.text("format", [held = texts.get()](Row) { return std::string_view(held->second); });
    list.integer("complete", [isComplete = run.complete()](Row) { return isComplete; });
    list.integer("synthetic", [isSynthetic = run.synthetic()](Row) { return isSynthetic; });
    return std::move(list).finish();
}

std::vector<SqlRows> sqlRowsOfTracks(const CapturePtr& capture, std::size_t number)
{
    std::vector<SqlRows> pieces;
    for (const std::int64_t firstId : firstSliceIdsOf(*capture, number))
        pieces.push_back(sliceRows(capture, capture->tracks[pieces.size()], firstId));
    return pieces;
}

SqlRows sqlRowsOfDevice(SqlTable table, std::int64_t key, std::size_t captureNumber, const FiguresPtr& figures)
{
    assert(isOfDevices(table));
    switch (table) {
    case SqlTable::Steps: return stepRows(key, figures);
    case SqlTable::Ops: return opRows(key, captureNumber, figures);
    case SqlTable::Modules: return moduleRows(key, figures);
    case SqlTable::Collectives: return collectiveRows(key, figures);
    case SqlTable::Allocations: return sqlRowsOfAllocations(key, figures);
    default: return deviceRow(key, figures);
    }
}

} // namespace npuscope
