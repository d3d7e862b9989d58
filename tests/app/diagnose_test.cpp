#include "support/catch.h"
#include "support/json.h"
#include "support/small_demo.h"

namespace npuscope::test {

TEST_CASE("diagnose names the AI CPU ops, and the passes that a switch file turns off", "[app]")
{
    const Scratch side(Files{{"switch.cfg", R"({"Switch": {"GraphFusion": {"ALL": "off"}}})"}});
    const nlohmann::json first =
        jsonOf({"diagnose", demoRun("slow"), "--with", side / "switch.cfg"})["findings"][0];
    CHECK(first["id"] == "aicpu-fallback");
    CHECK(first["evidence"][0].get<std::string>() == Holding{"switch.cfg"});
    for (const char* type : {"ConcatV2", "StridedSlice", "TopK"})
        CHECK(first["evidence"].dump() == Holding{type});
    CHECK(first["advice"].size() <= 3);
    // The id is neither among the findings nor among the rules that could not be checked.
    CHECK(jsonOf({"diagnose", demoRun("fixed")}).dump().find("aicpu-fallback") == std::string::npos);
    CHECK(runCommand({"compare", demoRun("slow"), demoRun("slow-mixed")}).out ==
          Holding{"Mixed precision cannot help"});
}

TEST_CASE("logs compare on their medians, and say that there is no split", "[app]")
{
    const auto lines = [](const std::string& last) {
        return "step 1 step_time: 1s\nstep 2 step_time: 2s\nstep 3 step_time: " + last + "s\n";
    };
    const Scratch logs(Files{{"a.log", lines("9")}, {"b.log", lines("1.5")}});
    CHECK(jsonOf({"compare", logs / "b.log", logs / "a.log"})["delta_ns"] == 500'000'000);
    CHECK(runCommand({"compare", logs / "a.log", smallDemoRun("slow")}).out ==
          Holding{"cannot be broken down"});
}

TEST_CASE("a memory reading above the capacity is no peak", "[app]")
{
    const Scratch folder(Files{{"smi.csv", "memory.used [MiB], memory.total [MiB], utilization.gpu [%]\n"
                                           "28061 MiB, 15307 MiB, 5 %\n2 MiB, 15307 MiB, 5 %\n"}});
    const nlohmann::json summary = jsonOf({"summary", folder / "smi.csv"});
    CHECK(summary["samples"]["peak_memory_bytes"] == 2 << 20);
    CHECK(summary["findings"][0]["title"].get<std::string>() == Holding{"impossible"});
}

} // namespace npuscope::test
