#include "compare/comparison.h"
#include "compare/time_split.h"
#include "present/comparison_text.h"
#include "support/captures.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/property.h"

namespace npuscope::test {
namespace {

std::map<std::string, Nanos> deltasOf(const Comparison& comparison)
{
    std::map<std::string, Nanos> deltas;
    for (const Cause& cause : comparison.causes)
        deltas[cause.key] = cause.delta();
    return deltas;
}

/// Steps of these lengths, each with `ops` at its start.
CompareWindow windowOf(const std::vector<Nanos>& durations, const std::vector<OpSpec>& ops = {{0, 10}})
{
    std::vector<OpSpec> all;
    for (const TimeRange step : stepsLasting(durations)) {
        for (OpSpec op : ops) {
            op.start += step.start;
            op.end += step.start;
            all.push_back(op);
        }
    }
    return *defaultWindow(figuresOf(all, stepsLasting(durations)));
}

CompareWindow randomWindow()
{
    std::vector<Nanos> durations(anyBetween(0, 7));
    std::ranges::generate(durations, [] { return anyBetween(1, 60); });
    std::vector<OpSpec> ops = randomOps();
    ops.push_back({0, 1});
    return *defaultWindow(figuresOf(ops, stepsLasting(durations)));
}

} // namespace

TEST_CASE("overlapping ops share their time, and the rows fill the window", "[model]")
{
    const FiguresPtr figures = figuresOf({{10, 50, Unit::AiCore, "Conv2D"},
                                          {40, 61, Unit::AiCpu, "Mul"},
                                          {30, 80, Unit::Communication},
                                          {75, 90, Unit::Memory}});
    const TimeSplit split = splitWindow(rangeWindow(figures, {0, 100}));
    std::map<std::string_view, Nanos> times;
    for (std::size_t cause = 0; cause < TimeSplit::causeCount; ++cause) {
        if (split.time[cause] > 0)
            times[causeKey(cause)] = split.time[cause];
    }
    CHECK(times ==
          std::map<std::string_view, Nanos>{
              {"conv", 35}, {"elementwise", 16}, {"communication_exposed", 19}, {"copies", 10}, {"idle", 20}});
    CHECK(split.onAiCpu[static_cast<std::size_t>(Family::Elementwise)] == 16);
}

TEST_CASE("an op that dispatches tokens on a core counts once, as communication", "[model]")
{
    const FiguresPtr figures =
        figuresOf({{0, 100, Unit::AiCore, "MatMul"}, {100, 400, Unit::AiVector, "MoeDistributeDispatch"}});
    const TimeSplit split = splitWindow(rangeWindow(figures, {0, 400}));
    CHECK(split.time[TimeSplit::exposedCommunication] == 300);
    CHECK(std::reduce(split.time.begin(), split.time.end()) == 400);
}

TEST_CASE("a spare nanosecond goes to the op that started first", "[model]")
{
    const TimeSplit split =
        splitWindow(*wholeWindow(figuresOf({{0, 4, Unit::AiCore, "Mul"}, {1, 4, Unit::AiCore, "Conv2D"}})));
    CHECK(split.time[static_cast<std::size_t>(Family::Elementwise)] == 3);
    CHECK(split.time[static_cast<std::size_t>(Family::Conv)] == 1);
}

TEST_CASE("causes add up to the difference, and swapping sides negates them", "[model]")
{
    CHECK(holds([] {
        const CompareWindow first = randomWindow();
        const CompareWindow second = randomWindow();
        const Comparison forth = compareWindows(first, second);
        std::map<std::string, Nanos> back = deltasOf(compareWindows(second, first));
        Nanos sum = 0;
        for (const auto& [key, delta] : deltasOf(forth)) {
            sum += delta;
            RC_ASSERT(back.at(key) == -delta);
        }
        RC_ASSERT(sum == forth.delta());
        RC_ASSERT(back.size() == forth.causes.size());
    }));
}

TEST_CASE("a run against itself is the same, with every cause and op at zero", "[model]")
{
    CHECK(holds([] {
        const CompareWindow window = randomWindow();
        const Comparison comparison = compareWindows(window, window);
        RC_ASSERT(comparison.verdict == Verdict::Same);
        RC_ASSERT(
            std::ranges::all_of(comparison.causes, [](const Cause& cause) { return cause.delta() == 0; }));
        for (const Matching matching : allMatchings)
            RC_ASSERT(
                std::ranges::all_of(compareOps(window, window, matching).rows, [](const OpDifference& row) {
                    return row.delta() == 0 && row.onBothSides();
                }));
    }));
}

TEST_CASE("a difference is real above 2% and above three times the steps' own spread", "[model]")
{
    const CompareWindow base = windowOf({1000, 1000, 1000, 1000, 1000});
    CHECK(compareWindows(base, windowOf({1020, 1020, 1020})).verdict == Verdict::Same);
    CHECK(compareWindows(base, windowOf({1021, 1021, 1021})).verdict == Verdict::Slower);
    CHECK(compareWindows(base, windowOf({900})).verdict == Verdict::Faster);
    CHECK(compareWindows(base, windowOf({1060, 1090, 1120})).verdict == Verdict::Same);
    CHECK(compareWindows(base, windowOf({1061, 1090, 1119})).verdict == Verdict::Slower);
    CHECK(textsOf(compareWindows(base, windowOf({900})).cautions) ==
          std::vector<std::string>{"The new run has only one step."});
    CHECK(inEnglish(verdictSentence(compareWindows(base, windowOf({6600})), asText("gpu"), asText("npu"))) ==
          "npu is 6.6× slower than gpu: 1.00 µs → 6.60 µs per step");
}

TEST_CASE("different work makes the verdict uncertain, but other data types do not", "[model]")
{
    const OpSpec conv{0, 10, Unit::AiCore, "Conv2D", "", "32,3", "float32"};
    const CompareWindow base = windowOf({1000}, {conv});
    const auto reasonsFor = [&](const CompareWindow& other) {
        return textsOf(compareWindows(base, other).reasons);
    };
    using Reasons = std::vector<std::string>;
    CHECK(reasonsFor(windowOf({500}, {{0, 10, Unit::AiCore, "Conv2D", "", "64,3"}})) ==
          Reasons{"Batch size: 32 → 64"});
    CHECK(reasonsFor(windowOf({500}, {conv, {10, 20, Unit::AiCore, "ReluGrad"}})) ==
          Reasons{"Backward pass: no → yes"});
    CHECK(reasonsFor(windowOf({500}, {conv, {10, 20, Unit::Communication}})) ==
          Reasons{"Collectives: no → yes"});
    CHECK(compareWindows(base, *wholeWindow(base.figures)).verdict == Verdict::Uncertain);
    const Comparison narrowed =
        compareWindows(base, windowOf({500}, {{0, 10, Unit::AiCore, "Conv2D", "", "32,3", "float16"}}));
    CHECK(narrowed.verdict == Verdict::Faster);
    CHECK(inEnglish(changeOf(*std::ranges::find(narrowed.traits, "data_types", &Trait::key))) ==
          "Data types: float32 → float16");
}

TEST_CASE("steps without ops compare by their length alone", "[model]")
{
    CHECK(deltasOf(compareWindows(windowOf({1000}), windowOf({1500, 1500}, {}))) ==
          std::map<std::string, Nanos>{{"unsplit", 500}});
}

TEST_CASE("ops that moved, appeared, vanished or changed type are marked, and leftovers can be paired",
          "[model]")
{
    const CompareWindow base = windowOf(
        {1000, 1000}, {{0, 500, Unit::AiCpu, "TopK", "", "8", "float32"}, {500, 600, Unit::AiCore, "Softmax"}});
    const CompareWindow other = windowOf({400, 400, 400}, {{0, 20, Unit::AiVector, "TopK", "", "8", "float16"},
                                                           {20, 50, Unit::AiCore, "SoftmaxV2"}});
    const OpDifferences plain = compareOps(base, other, Matching::Type);
    REQUIRE(plain.rows.size() == 3);
    CHECK(plain.rows[0].delta() == -480);
    CHECK(inEnglish(describeChanges(plain.rows[0])) == "AI CPU → AI Vector, float32 → float16");
    CHECK(inEnglish(describeChanges(plain.rows[1])) == "only in base");
    CHECK(inEnglish(describeChanges(plain.rows[2])) == "only in new");
    CHECK(plain.matchedShare == 0.8);
    const OpDifferences paired = compareOps(base, other, Matching::Type, {{"SoftmaxV2", "Softmax"}});
    CHECK(std::tuple(paired.rows.size(), paired.rows[1].delta(), paired.matchedShare) ==
          std::tuple(2U, -70, 1.0));
}

TEST_CASE("graph nodes pair whatever number a compilation gave them", "[model]")
{
    const auto named = [](const std::string& name) {
        return windowOf({100}, {{0, 10, Unit::AiCore, "Mul", name}});
    };
    const OpDifferences differences =
        compareOps(named("Default/net/Mul-op29"), named("Default/net/Mul-op312"), Matching::FrameworkOp);
    REQUIRE(differences.rows.size() == 1);
    CHECK(differences.rows[0].name == "Default/net/Mul");
    CHECK(scopeOfNode("gradients/net/conv1/Conv2D_grad/Conv2DBackpropInput") == "net/conv1");
    CHECK(scopeOfNode("gradient_tape/net/conv1/Conv2DBackpropInput") == scopeOfNode("net/conv1/Conv2D"));
}

TEST_CASE("the first pattern that fits names the family", "[model]")
{
    CHECK(familyOfType("volta_scudnn_128x64_relu_dgrad") == Family::Conv);
    CHECK(familyOfType("sm90_xmma_gemm_bf16") == Family::MatMul);
    CHECK(familyOfType("TransData") == Family::DataMovement);
    CHECK(familyOfType("BiasAddGrad") == Family::Reduce);
    CHECK(familyOfType("Eye") == Family::Other);
    CHECK(familyOfType("triton_red_" + std::string(200'000, 'x')) == Family::Reduce);
}

} // namespace npuscope::test
