#include "base/statistics.h"
#include "present/plan_text.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/planted_faults.h"

#include <fmt/format.h>

#include <iostream>

namespace npuscope::test {

namespace {

/// A fault, and what the plan's first entry must be.
struct PlantedCause {
    PlantedFault fault = PlantedFault::None;
    std::string name;
    /// Each is a finding and one of its remedies. Any of them cures the fault.
    Lines cures;
};

const std::vector<PlantedCause> plantedCauses{
    {PlantedFault::SlowLoader, "a slow loader", {"input-bound parallel-loader"}},
    {PlantedFault::SyncsInLoop, "syncs in the loop", {"launch-bound fewer-syncs", "host-bound fewer-syncs"}},
    {PlantedFault::Float32Matmuls, "float32 matmuls", {"mixed-precision-inactive mixed-precision"}},
    {PlantedFault::AiCpuOps, "AI CPU ops", {"aicpu-fallback index-select", "aicpu-fallback sort-floats"}},
    {PlantedFault::SmallOps, "small ops", {"launch-bound graph-capture", "launch-bound torch-compile"}},
    {PlantedFault::UnfusedChain,
     "an unfused chain",
     {"small-op-chain fused-rms-norm", "small-op-chain torch-compile"}},
    {PlantedFault::UnfusedAttention, "unfused attention", {"dominant-op fused-attention"}},
    {PlantedFault::Casts, "casts", {"cast-overhead fewer-casts"}},
    {PlantedFault::PageableCopies, "pageable copies", {"copy-bound pin-memory"}},
    // A captured graph compiles nothing either.
    {PlantedFault::Compiling,
     "compiling",
     {"launch-bound no-jit-compile", "host-bound no-jit-compile", "launch-bound graph-capture"}},
    {PlantedFault::LateRank, "a late rank", {"late-rank balance-work"}},
    {PlantedFault::LateLoader, "one rank's loader", {"input-bound parallel-loader"}}};

const Remedy& remedyOfEntry(const Diagnosis& diagnosis, const PlanEntry& entry)
{
    const Finding& finding = *std::ranges::find(diagnosis.findings, entry.findingId, &Finding::id);
    return *std::ranges::find(finding.remedies, entry.remedyId, &Remedy::id);
}

Lines planLinesOf(const Diagnosis& diagnosis)
{
    Lines lines;
    lines.reserve(diagnosis.plan.entries.size());
    for (const PlanEntry& entry : diagnosis.plan.entries)
        lines.push_back(entry.findingId + ' ' + entry.remedyId);
    return lines;
}

} // namespace

TEST_CASE("in 300 simulated jobs the planted cause comes first, and its estimate is near the simulated step",
          "[app][bulk]")
{
    constexpr int jobCount = 300;
    int causeFirst = 0;
    int estimateNear = 0;
    Lines misses;
    for (std::uint32_t seed = 0; seed < jobCount; ++seed) {
        const PlantedCause& cause = plantedCauses[seed % plantedCauses.size()];
        const ScriptedJob job = jobWithFault(cause.fault, seed);
        const Diagnosis diagnosis = openFiles(profileOf(job)).findings();
        const Lines plan = planLinesOf(diagnosis);
        const std::string label = fmt::format("seed {}, {}, {} rank(s) on {}", seed, cause.name,
                                              job.ranks.size(), job.onAscend ? "Ascend" : "a GPU");
        // A job whose cause is missed counts against both rates.
        if (plan.empty() || std::ranges::count(cause.cures, plan.front()) == 0) {
            misses.push_back(fmt::format("{}: the plan is [{}]", label, fmt::join(plan, ", ")));
            continue;
        }
        ++causeFirst;
        const PlanEntry& first = diagnosis.plan.entries.front();
        const Nanos simulated =
            simulatedStepOf(withEffect(job, remedyOfEntry(diagnosis, first).effect.value()));
        if (shareOf(std::abs(first.stepAfter - simulated), simulated) <= 0.05)
            ++estimateNear;
        else
            misses.push_back(fmt::format("{}: {} takes {} ns to {} ns, and the estimate is {} ns", label,
                                         plan.front(), diagnosis.plan.step, simulated, first.stepAfter));
    }
    std::cout << fmt::format(
        "Of {} jobs, the planted cause is first in {} and its estimate within 5 % in {}.\n", jobCount,
        causeFirst, estimateNear);
    INFO(fmt::format("{}", fmt::join(misses, "\n")));
    CHECK(causeFirst * 100 >= jobCount * 95);
    CHECK(estimateNear * 100 >= jobCount * 90);
}

TEST_CASE("healthy simulated jobs get an empty plan", "[app][bulk]")
{
    for (std::uint32_t seed = 300; seed < 340; ++seed) {
        CAPTURE(seed);
        const Diagnosis diagnosis = openFiles(profileOf(jobWithFault(PlantedFault::None, seed))).findings();
        CAPTURE(planLinesOf(diagnosis));
        CHECK(diagnosis.plan.entries.empty());
        CHECK(diagnosis.plan.refusal.empty());
        CHECK(diagnosis.limit == Limit::Device);
    }
}

TEST_CASE("the gains of a plan add up, and a fix that pays only after another comes after it", "[app]")
{
    // The host takes longer than the device, which hides its float32 matmuls.
    ScriptedJob job = jobWithFault(PlantedFault::Float32Matmuls, 2);
    Script& script = job.ranks.front();
    job.ranks.resize(1);
    std::erase_if(script, [](const ScriptCall& call) { return call.kind == CallKind::ReadBack; });
    const Nanos deviceStep = simulatedStepOf(job);
    for (ScriptCall& call : script) {
        if (call.kind == CallKind::Load)
            call.hostTime = deviceStep * 3 / 2;
    }
    const Diagnosis diagnosis = openFiles(profileOf(job)).findings();
    const Lines plan = planLinesOf(diagnosis);
    REQUIRE(plan.size() >= 2);
    CHECK(plan[0] == "input-bound parallel-loader");
    CHECK(plan[1] == "mixed-precision-inactive mixed-precision");
    CHECK(diagnosis.limit == Limit::Input);
    Nanos step = diagnosis.plan.step;
    for (const PlanEntry& entry : diagnosis.plan.entries) {
        step -= entry.gain;
        CHECK(entry.stepAfter == step);
    }
    for (const PlanEntry& entry : std::span(diagnosis.plan.entries).first(2))
        job = withEffect(job, remedyOfEntry(diagnosis, entry).effect.value());
    CHECK(shareOf(diagnosis.plan.entries[1].stepAfter, simulatedStepOf(job)) == Approx(1).margin(0.05));
}

TEST_CASE("where the profile shows blocking launches, the waits are not put down to the model's code", "[app]")
{
    std::uint32_t seed = 0;
    const auto isOfAscend = [](const Files& files) {
        return files.begin()->first.find("_ascend_pt") != std::string::npos;
    };
    while (!isOfAscend(profileOf(jobWithFault(PlantedFault::SyncsInLoop, seed))))
        ++seed;
    Files files = profileOf(jobWithFault(PlantedFault::SyncsInLoop, seed));
    CHECK(planLinesOf(openFiles(files).findings()).at(0) == Holding{"fewer-syncs"});
    const std::string first = files.begin()->first;
    files[first.substr(0, first.find('/')) + "/profiler_metadata.json"] =
        R"({"ENV_VARIABLES":{"ASCEND_LAUNCH_BLOCKING":"1"}})";
    CHECK(planLinesOf(openFiles(files).findings()).at(0) == Holding{"unset-launch-blocking"});
}

TEST_CASE("a loader that stalls only some steps is listed first, and named beside a smaller plan", "[app]")
{
    Diagnosis diagnosis{
        .findings = {{.id = "cast-overhead", .cost = 20}, {.id = "input-bound", .meanTime = 90}}};
    const FindingGroups groups = groupFindings(diagnosis);
    REQUIRE(groups.others.size() == 2);
    CHECK(groups.others.front()->id == "input-bound");
    diagnosis.plan = {.step = 100, .perStep = true, .entries = {{"cast-overhead", "fewer-casts", 10, 90}}};
    diagnosis.findings.back().title = asText("The loader stalls");
    CHECK(largerThanPlan(diagnosis) == Message("plan.larger", asText("The loader stalls")));
}

TEST_CASE("a fault that all ranks have gains more than the wait for the slowest of them", "[app]")
{
    ScriptedJob job = jobWithFault(PlantedFault::LateLoader, 11);
    job.ranks[0] = job.ranks[1];
    for (ScriptCall& call : job.ranks[0]) {
        if (call.kind == CallKind::Load)
            scaleTime(call.hostTime, 0.75);
    }
    const Diagnosis diagnosis = openFiles(profileOf(job)).findings();
    REQUIRE(planLinesOf(diagnosis).at(0) == "input-bound parallel-loader");
    CHECK(shareOf(diagnosis.plan.entries[0].stepAfter, simulatedStepOf(withEffect(job, {.loader = 0.25}))) ==
          Approx(1).margin(0.1));
}

TEST_CASE("a finding belongs to the rank that the others wait for, and stays within that rank's budget",
          "[app]")
{
    const Scratch folder(profileOf(jobWithFault(PlantedFault::LateLoader, GENERATE(11, 23, 35))));
    const nlohmann::json summary = jsonOf({"summary", folder.path()});
    CHECK(summary.at("plan").at(0).at("rank") == 1);
    std::map<std::string, nlohmann::json> findings;
    for (const nlohmann::json& finding : summary.at("findings"))
        findings[finding.at("id")] = finding;
    CHECK(findings.at("input-bound").at("rank") == 1);
    CHECK(findings.at("input-bound").at("cost_ns") ==
          summary.at("devices").at(1).at("budget_ns").at("idle_input"));
    CHECK(findings.at("late-rank").at("rank") == 0);
    CHECK(findings.at("late-rank").at("explained_by") == nlohmann::json{"input-bound"});
    CHECK(findings.at("late-rank").at("cost_ns") <=
          summary.at("devices").at(0).at("typical_parts_ns").at("communication"));
}

} // namespace npuscope::test
