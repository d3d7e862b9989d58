#include "questions/kernel_question.h"

#include "base/unicode.h"
#include "ops/thresholds.h"
#include "present/kernel_tables.h"
#include "present/wording.h"

#include <cmath>
#include <set>

namespace npuscope {

namespace {

/// The shares of two kinds of core may be of different times, so the busy times decide where they are known.
std::optional<PipeFigures> busiestPipeOf(const KernelFigures& kernel)
{
    if (!kernel.hasAllPipelines)
        return std::nullopt;
    std::optional<PipeFigures> busiest;
    for (const CoreGroup& group : kernel.groups) {
        if (group.pipes.empty() || group.pipes.front().share <= 0)
            continue;
        const PipeFigures& pipe = group.pipes.front();
        if (!busiest || (pipe.time && busiest->time ? pipe.time > busiest->time : pipe.share > busiest->share))
            busiest = pipe;
    }
    return busiest;
}

Message headlineOfKernel(const KernelFigures& kernel, const std::optional<PipeFigures>& busiest)
{
    Message length("kernel-test.headline", elided(kernel.name, 48), asDuration(kernel.duration));
    if (!busiest)
        return length;
    return Message("kernel-test.headline-with-pipeline", length, titleOf(busiest->pipe),
                   asShare(busiest->share, 0));
}

Message describeLaunchOfKernel(const KernelFigures& kernel)
{
    std::vector<Message> parts{titleOf(kernel.unit)};
    const KernelLaunch& launch = kernel.launch;
    if (launch.blocks)
        parts.emplace_back("kernel-test.blocks", *launch.blocks);
    if (launch.megahertz)
        parts.emplace_back("kernel-test.clock", *launch.megahertz);
    else if (launch.ratedMegahertz)
        parts.emplace_back("kernel-test.rated-clock", *launch.ratedMegahertz);
    if (kernel.launchCount > 1)
        parts.emplace_back("kernel-test.longest-launch", asCount(kernel.launchCount),
                           asDuration(kernel.totalTime / kernel.launchCount));
    return joined(" · ", parts);
}

Message describeCoreSpread(const KernelFigures& kernel)
{
    if (kernel.groups.empty() || kernel.groups.front().count.value_or(0) < 2)
        return {};
    const CoreGroup& group = kernel.groups.front();
    return Message("kernel-test.core-spread", *group.count, titleOf(group.unit),
                   asDuration(std::llround(group.time.lowest)), asDuration(std::llround(group.time.highest)));
}

void adviseOnConflicts(std::vector<Message>& advice, const CoreGroup& group)
{
    constexpr std::pair<CoreRatio, std::string_view> kinds[] = {
        {CoreRatio::BankGroupConflict, "kernel-test.bank-group-conflicts"},
        {CoreRatio::BankConflict, "kernel-test.bank-conflicts"}};
    for (const auto& [ratio, id] : kinds) {
        const std::optional<OverCores>& share = group.ratios[indexOf(ratio)];
        if (share && share->mean >= threshold("kernel-test.conflict_share"))
            advice.emplace_back(id, asShare(share->mean, 0));
    }
}

std::vector<Message> adviseOnKernel(const KernelFigures& kernel, const std::optional<PipeFigures>& busiest)
{
    std::vector<Message> advice;
    if (!busiest)
        advice.emplace_back("kernel-test.no-pipelines");
    else if (kernel.bound)
        advice.emplace_back("kernel-test.bound-by-" + std::string(keyOf(*kernel.bound)));
    else
        advice.emplace_back("kernel-test.bound-by-none");
    for (const CoreGroup& group : kernel.groups)
        adviseOnConflicts(advice, group);
    const KernelLaunch& launch = kernel.launch;
    std::set<int> blocks;
    for (const NamedCoreRun& core : kernel.cores)
        blocks.insert(core.block);
    if (!blocks.empty() && std::ssize(blocks) < launch.blocks)
        advice.emplace(advice.begin(), "kernel-test.some-blocks", blocks.size(), *launch.blocks);
    if (launch.megahertz && launch.megahertz < launch.ratedMegahertz)
        advice.emplace_back("kernel-test.slow-clock", *launch.megahertz, *launch.ratedMegahertz);
    return advice;
}

} // namespace

std::vector<std::pair<Message, Table>> KernelAnswer::sections() const
{
    std::vector<std::pair<Message, Table>> all{
        {Message("kernel-test.pipelines"), pipelines},
        {Message("kernel-test.core-times"), coreKinds},
        {Message("kernel-test.counters"), counters},
        {Message("text.with-aside", Message("kernel-test.paths"), scope), paths}};
    std::erase_if(all, [](const auto& section) { return section.second.rows.empty(); });
    return all;
}

KernelAnswer askKernel(const KernelFigures& kernel)
{
    const std::optional<PipeFigures> busiest = busiestPipeOf(kernel);
    KernelAnswer answer{
        .headline = headlineOfKernel(kernel, busiest),
        .launch = describeLaunchOfKernel(kernel),
        .advice = adviseOnKernel(kernel, busiest),
        .pipelines = kernelPipelineTable(kernel),
        .counters = kernelCounterTable(kernel),
        .paths = kernelPathTable(kernel),
        .coreKinds = kernelCoreKindTable(kernel),
        .cores = kernelCoreTable(kernel),
        .scope = Message(kernel.cores.empty() ? "kernel-test.of-all-cores" : "kernel-test.of-mean-core"),
        .coreSpread = describeCoreSpread(kernel)};
    for (const CoreGroup& group : kernel.groups) {
        for (std::size_t path = 0; path < dataPathKeys.size(); ++path) {
            if (!answer.traffic[path].isKnown())
                answer.traffic[path] = group.traffic[path];
        }
    }
    return answer;
}

} // namespace npuscope
