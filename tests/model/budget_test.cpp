#include "frameworks/interpret.h"
#include "hotspots/hotspots.h"
#include "layers/call_tree.h"
#include "ops/names.h"
#include "store/capture_builder.h"
#include "support/captures.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/property.h"

#include <fmt/format.h>

#include <cmath>

namespace npuscope::test {

namespace {

constexpr Nanos micro = 1000;

/// An op table of a chip with 20 cube cores at 1000 MHz, whose 16-bit peak is 163.84 TFLOPS.
class CountedTable {
public:
    struct Counters {
        int blocks = 20;
        double cube = 0;
        double scalar = 0;
        double load = 0;
    };

    void add(const std::string& type, const std::string& unit, const std::string& inputs,
             const std::string& output, int duration, Counters counters, int gap = 0)
    {
        m_now += gap;
        m_text += fmt::format("1,{0},{0},{1},{2},{3},{4},\"{5}\",FLOAT16;FLOAT16,ND;ND,\"{6}\",FLOAT16,ND,{3},{"
                              "7},{8},{9},{10},{11}\n",
                              type, unit, m_now, duration, counters.blocks, inputs, output,
                              duration * 1000 * counters.blocks, counters.cube, counters.scalar, counters.load,
                              5 * counters.blocks);
        m_now += duration;
    }

    /// 1024 x 4096 x 1024, which takes 52.4288 µs at the peak.
    void addProduct(int duration, Counters counters)
    {
        add("MatMulV3", "AI_CORE", "1024,4096;4096,1024", "1024,1024", duration, counters);
    }
    /// Each on a shape of its own.
    void addVectorOp(const std::string& type, int duration, Counters counters = {40, 0, 0, 0}, int gap = 0)
    {
        const std::string shape = std::to_string(64 + m_now);
        add(type, "AI_VECTOR_CORE", shape, shape, duration, counters, gap);
    }
    WholeRun open() const { return openFiles({{"kernel_details.csv", m_text}}); }

private:
    std::string m_text = "Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,Input "
                         "Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output "
                         "Formats,aicore_time(us),aic_total_cycles,aic_mac_ratio,aic_scalar_ratio,aic_mte2_"
                         "ratio,cube_utilization(%)\n";
    int m_now = 1'000'000;
};

/// A hundred products near the peak, with what `between` adds after each.
WholeRun layersWith(const std::function<void(CountedTable&)>& between)
{
    CountedTable table;
    for (int layer = 0; layer < 100; ++layer) {
        table.addProduct(60, {.cube = 0.9});
        between(table);
    }
    return table.open();
}

/// It leaves out the finding that only names the largest ops, which is no fault.
std::map<std::string, std::optional<Nanos>> costsIn(const WholeRun& run)
{
    std::map<std::string, std::optional<Nanos>> costs;
    for (const Finding& finding : run.findings().findings)
        costs[finding.id] = finding.cost;
    costs.erase("largest-ops");
    return costs;
}

using Costs = std::map<std::string, std::optional<Nanos>>;

} // namespace

TEST_CASE("the lines of a budget add up to the parts of the typical step", "[model]")
{
    int withPeak = 0;
    CHECK(holds([&] {
        CaptureBuilder builder("ascend-job", "test");
        StringPool& strings = builder.strings();
        Device& device = builder.device(0, Vendor::Ascend);
        device.chip = {.matrixCores = 1, .megahertz = 1000};
        for (const OpSpec& op : randomOps()) {
            // A nanosecond at the peak for each sixteen rows.
            const StringId shapes = strings.intern(fmt::format("{},16;16,16", 16 * anyBetween(1, 20)));
            const std::string_view rows = strings[shapes];
            device.ops.append(
                {.start = op.start,
                 .duration = op.end - op.start,
                 .name = strings.intern(op.type),
                 .type = strings.intern(op.type == "Conv2D" ? "MatMul" : op.type),
                 .unit = op.unit,
                 .inputs = {shapes, strings.intern("float16;float16")},
                 .outputs = {strings.intern(rows.substr(0, rows.find(';'))), strings.intern("float16")}});
        }
        for (const TimeRange step :
             stepsLasting({anyBetween<Nanos>(1, 90), anyBetween<Nanos>(1, 90), anyBetween<Nanos>(1, 90)}))
            builder.capture().hostSteps.push_back({step.start, step.start, step.length()});
        builder.shareHostSteps();
        const DraftPtr capture = std::move(builder).finish();
        interpret(*capture, {});

        const DeviceFigures figures({capture, &capture->devices.front()}, {});
        RC_PRE(figures.budget.has_value());
        Parts parts;
        for (const BudgetLine line : allBudgetLines) {
            RC_ASSERT((*figures.budget)[line] >= 0);
            parts[partOf(line)] += (*figures.budget)[line];
        }
        RC_ASSERT(parts == *figures.typicalParts);
        RC_ASSERT(!figures.perStep || figures.budget->total() == *figures.steps.typical);
        for (const Hotspot& row : findHotspots(figures, {}).rows)
            RC_ASSERT(row.efficiency.peakShare.value_or(0) <= 1);
        withPeak += (*figures.budget)[BudgetLine::AtPeak] > 0 ? 1 : 0;
    }));
    CHECK(withPeak > 20);
}

TEST_CASE("the peak follows from the counters, and splits the time of a product", "[model]")
{
    CountedTable table;
    table.addProduct(100, {.cube = 0.55, .load = 0.97});
    table.addVectorOp("Add", 30, {40}, 20);
    const DeviceFigures figures(table.open().devices().front(), {});
    CHECK(figures.chipPeak.source == PeakSource::Counters);
    CHECK(figures.chipPeak.of(Precision::Bits16) == 163.84e12);
    CHECK((*figures.budget)[BudgetLine::AtPeak] == 52'429);
    CHECK((*figures.budget)[BudgetLine::BelowPeak] == 47'571);
    CHECK((*figures.budget)[BudgetLine::OtherCompute] == 30 * micro);
    CHECK((*figures.budget)[BudgetLine::IdleLaunch] == 20 * micro);
    CHECK(std::llround(*figures.efficiency->mfu * 1000) == 350);

    const Efficiency product = findHotspots(figures, {}).rows.front().efficiency;
    CHECK(product.flops == 2.0 * 1024 * 4096 * 1024);
    CHECK(product.bound() == Pipe::Load);
    CHECK(product.headroom == 25'102);
}

TEST_CASE("an op that would pass the peak has no figure", "[model]")
{
    CountedTable table;
    table.addProduct(40, {.cube = 0.9});
    const DeviceFigures figures(table.open().devices().front(), {});
    CHECK_FALSE(figures.efficiency);
    CHECK_FALSE(findHotspots(figures, {}).rows.front().efficiency.flops);
    CHECK((*figures.budget)[BudgetLine::Matrix] == 40 * micro);
}

TEST_CASE("each finding on compute fires for its own fault, and none for healthy layers", "[model]")
{
    CHECK(costsIn(layersWith([](CountedTable& table) { table.addVectorOp("Add", 5); })).empty());
    CHECK(costsIn(layersWith([](CountedTable& table) {
              table.add("Softmax", "AI_VECTOR_CORE", "4096,32000", "4096,32000", 30, {40});
          })) == Costs{{"dominant-op", 3000 * micro}});
    CHECK(costsIn(layersWith([](CountedTable& table) {
              table.addVectorOp("Sort", 30, {.blocks = 40, .scalar = 0.8});
          })) == Costs{{"scalar-bound", 2400 * micro}});
    CHECK(costsIn(layersWith([](CountedTable& table) {
              table.add("MatMulV2", "AI_CORE", "16,64;64,16", "16,16", 40, {.blocks = 5});
          })) == Costs{{"unused-cores", 3000 * micro}});
    // Half of the FLOP of the others, in 100 µs.
    CHECK(costsIn(layersWith([](CountedTable& table) {
              table.add("MatMulV2", "AI_CORE", "1024,2048;2048,1024", "1024,1024", 100, {.cube = 0.3});
          })) == Costs{{"low-efficiency", 6'255'086}});

    const WholeRun chained = layersWith([](CountedTable& table) {
        for (const char* type : {"Cos", "Sin", "Mul"})
            table.addVectorOp(type, 1, {40}, 2);
    });
    CHECK(costsIn(chained) == Costs{{"small-op-chain", 700 * micro}});
    CHECK(chained.findings().findings.at(0).remedies.at(0).id == "keep-rotary-tables");
}

TEST_CASE("a node of the tree is its children and itself, in every form", "[model]")
{
    CHECK(holds([] {
        std::vector<OpSpec> ops = randomOps();
        for (OpSpec& op : ops) {
            op.name = anyBetween(0, 3) == 0 ? "Gradients/net/" : "net/";
            for (int depth = anyBetween(0, 3); depth > 0; --depth)
                op.name += fmt::format("{}_{}/", anyBetween(0, 1) == 0 ? "block" : "dense", anyBetween(0, 2));
            op.name += op.type;
        }
        const FiguresPtr figures = figuresOf(ops);
        const CallTree tree =
            buildCallTree(*figures, {PathKind::Scope, anyBetween(0, 1) == 1, anyBetween(0, 1) == 1});
        RC_ASSERT(tree.nodes.front().time == figures->total.time);
        std::vector<Nanos> ofChildren(tree.nodes.size());
        for (const TreeNode& node : std::span(tree.nodes).subspan(1))
            ofChildren[node.parent] += node.time;
        for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
            RC_ASSERT(tree.nodes[node].time == ofChildren[node] + tree.nodes[node].selfTime);
            Nanos ofOps = 0;
            for (const Row op : tree.opsUnder(node))
                ofOps += figures->device->ops.duration[op];
            RC_ASSERT(ofOps == tree.nodes[node].time);
        }
    }));
}

TEST_CASE("folding takes only the number from a layer's name", "[model]")
{
    for (const auto& [layer, folded] : {std::pair("Linear_12", "Linear"),
                                        {"Conv2d_0", "Conv2d"},
                                        {"3-Block", "Block"},
                                        {"dense_1-DenseLayer", "dense-DenseLayer"},
                                        {"Qwen2", "Qwen2"},
                                        {"7", "#"}})
        CHECK(foldedName(layer) == folded);
}

} // namespace npuscope::test
