#include "logs/attach.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {
namespace {

const std::string fusedGraph = R"({"graph_fusion": {"A": {"match_times": "9", "effect_times": "2"}},)"
                               R"( "ub_fusion": {"B": {"match_times": "1", "effect_times": "1"}}})";

std::string switchFile(const std::string& all)
{
    return R"({"Switch": {"GraphFusion": {"ALL": ")" + all + R"(", "A": "on"}, "UBFusion": {}}})";
}

} // namespace

TEST_CASE("every layout of a fusion result gives the same figures", "[importers]")
{
    const std::vector<std::string> layouts{fusedGraph + fusedGraph, '[' + fusedGraph + ',' + fusedGraph + ']',
                                           R"({"session_and_graph_id_0_1": )" + fusedGraph +
                                               R"(, "session_and_graph_id_0_2": )" + fusedGraph + '}'};
    for (const std::string& text : layouts) {
        const Scratch folder(Files{{"result.json", text}});
        const WholeRun run = openRun(folder / "result.json");
        CHECK(run.format() == "side-files");
        CHECK(run.notes().empty());
        const FusionResult fusion = run.attachments.side.fusion.value();
        CHECK(std::vector{fusion.graphs, fusion.effects, fusion.graphEffects.at("A")} ==
              std::vector<std::int64_t>{2, 6, 4});
    }
}

TEST_CASE("a fusion result that is cut off keeps its whole graphs", "[importers]")
{
    const WholeRun run = openFiles({{"fusion_result.json", fusedGraph + fusedGraph.substr(0, 30)}});
    CHECK(run.attachments.side.fusion.value().graphs == 1);
    CHECK(!run.complete());
}

TEST_CASE("host nodes are unexpected unless their type belongs on the host", "[importers]")
{
    const WholeRun run =
        openFiles({{"check_result.tf.json", R"({"op": [{"name": "a", "type": "ScalarSummary"},)"
                                            R"( {"name": "b", "type": "Where"}]})"}});
    const std::vector<HostNode> nodes = run.attachments.side.hostNodes.value();
    REQUIRE(nodes.size() == 2);
    CHECK(!nodes[0].unexpected);
    CHECK(nodes[1].unexpected);
}

TEST_CASE("a log brings the side files near it, and attached ones win", "[importers]")
{
    const Scratch folder({{"job/logs/train.log", "step 1 time: 1\n"},
                          {"job/any-name", switchFile("off")},
                          {"other/mine", switchFile("on")}});
    WholeRun run = openRun(folder / "job/logs/train.log");
    CHECK(run.attachments.side.switches.value().allows("A"));
    CHECK(!run.attachments.side.switches.value().allows("B"));
    Progress progress;
    run.attachments = attachFiles(run.attachments, folder / "other/mine", {}, {}, progress);
    run.attachments = attachFiles(run.attachments, folder / "job/logs/train.log", {}, {}, progress);
    CHECK(run.attachments.side.switches.value().graphAll == "on");
}

} // namespace npuscope::test
