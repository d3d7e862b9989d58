#include "support/catch.h"
#include "support/eager_job.h"
#include "support/json.h"
#include "support/property.h"

namespace npuscope::test {

TEST_CASE("a capture has one typical step as folder, database, saved run and converted JSON", "[app]")
{
    int moved = 0;
    CHECK(holdsInFewCases(15, [&] {
        const EagerJob job = randomEagerJob();
        const Scratch folder(job.asText());
        const Scratch out;
        const nlohmann::json device = jsonOf({"summary", folder.path()})["devices"][0];
        moved += device.contains("host_steps_ns") ? 1 : 0;
        out.write("run.db", job.asDatabase());
        RC_ASSERT(runCommand({"convert", folder.path(), "-o", out / "run.npuscope"}).status == 0);
        RC_ASSERT(runCommand({"convert", out / "run.npuscope", "-o", out / "run.json"}).status == 0);
        for (const std::string form : {"run.db", "run.npuscope", "run.json"}) {
            const nlohmann::json other = jsonOf({"summary", out / form})["devices"][0];
            for (const char* key : {"typical_step_ns", "steps_ns", "typical_parts_ns"})
                RC_ASSERT(other.at(key).dump() == device.at(key).dump());
        }
        // No op is lost between the steps, and each has those that it launched.
        const nlohmann::json calls = jsonOf({"calls", folder.path()});
        std::vector<int> opsOfStep(job.marks.size());
        for (const nlohmann::json& call : calls["rows"])
            ++opsOfStep.at(call.at("step").get<std::size_t>());
        RC_ASSERT(opsOfStep == std::vector<int>(job.marks.size(), 30));
        const std::string middle = std::to_string(job.marks.size() / 2);
        RC_ASSERT(jsonOf({"calls", folder.path(), "--step", middle})["rows"].size() == 30U);
    }));
    CHECK(moved > 5);
}

TEST_CASE("a finding's cost is the figure that the other pages show", "[app]")
{
    std::map<std::string, int> checked;
    CHECK(holdsInFewCases(30, [&] {
        const Scratch folder(randomEagerJob().asText());
        const nlohmann::json summary = jsonOf({"summary", folder.path(), "--target-ms", "1"});
        const nlohmann::json& device = summary["devices"][0];
        std::map<std::string, Nanos> shown{
            {"aicpu-fallback", device["typical_parts_ns"]["ai_cpu"]},
            {"exposed-communication", device["typical_parts_ns"]["communication"]},
            // Every gap of such a job is short and ends in a late launch.
            {"launch-bound", device["typical_parts_ns"]["idle"]},
            {"below-target", device["typical_step_ns"].get<Nanos>() - 1'000'000}};
        const nlohmann::json hotspots = jsonOf({"hotspots", folder.path()});
        for (const nlohmann::json& row : hotspots["rows"])
            shown["cast-overhead"] +=
                row["name"] == "Cast" || row["name"] == "TransData" ? row["per_step_ns"].get<Nanos>() : 0;

        Nanos before = latestTime;
        for (const nlohmann::json& finding : summary["findings"]) {
            const std::string id = finding["id"];
            const Nanos cost = finding.value("cost_ns", Nanos{-1});
            if (id != "below-target" && !finding.contains("explained_by"))
                RC_ASSERT(std::exchange(before, cost) >= cost);
            if (cost < 0 || !shown.contains(id))
                continue;
            ++checked[id];
            const Nanos least = id == "launch-bound" ? shown[id] * 8 / 10 : shown[id];
            RC_ASSERT(cost >= least && cost <= shown[id]);
        }
    }));
    CHECK(checked.size() == 5);
}

TEST_CASE("a symptom comes after its cause, and is folded under it", "[app]")
{
    const nlohmann::json findings = jsonOf({"diagnose", demoRun("slow")})["findings"];
    CHECK(findings[0]["id"] == "aicpu-fallback");
    const auto symptom = std::ranges::find(findings, "bursty-utilization",
                                           [](const nlohmann::json& finding) { return finding["id"]; });
    REQUIRE(symptom != findings.end());
    CHECK((*symptom)["explained_by"] == nlohmann::json{"aicpu-fallback"});
    const std::string text = runCommand({"diagnose", demoRun("slow")}).out;
    CHECK(text.find("Symptom: The device works in bursts") < text.find("\n2. "));
}

TEST_CASE("runs that are far apart and too noisy to tell are uncertain, not the same", "[app]")
{
    const Scratch logs(
        {{"calm.log", "step 1 step_time: 1s\nstep 2 step_time: 1s\nstep 3 step_time: 1s\n"},
         {"wild.log", "step 1 step_time: 2s\nstep 2 step_time: 700s\nstep 3 step_time: 1500s\n"}});
    const nlohmann::json comparison = jsonOf({"compare", logs / "calm.log", logs / "wild.log"});
    CHECK(comparison["verdict"] == "uncertain");
    CHECK(comparison["summary"].get<std::string>() == Holding{"vary too much"});
}

} // namespace npuscope::test
