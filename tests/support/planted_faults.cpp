#include "support/planted_faults.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace npuscope::test {

namespace {

/// Unlike the standard distributions, it gives the same numbers on every platform.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : m_random(seed) {}

    int between(int least, int most) { return least + static_cast<int>(m_random() % (most - least + 1)); }
    Nanos micros(int least, int most) { return Nanos{1000} * between(least, most); }
    bool oneIn(int count) { return between(1, count) == 1; }

private:
    std::mt19937 m_random;
};

Script fourStepsOf(const Script& step)
{
    Script script;
    for (int count = 0; count < 4; ++count)
        script.insert(script.end(), step.begin(), step.end());
    return script;
}

std::string allReduceKernelOf(bool onAscend)
{
    return onAscend ? "HcclAllreduce" : "ncclDevKernel_AllReduce_Sum_f16_RING_LL";
}

/// The choices that the seed makes for a job.
struct JobTraits {
    bool onAscend = false;
    bool trains = false;
    bool hasTwoRanks = false;
    bool endsWithSynchronize = false;
    int tokens = 0;
    Nanos hostTime = 0;
    Nanos queueTime = 0;
    /// The size of the fault, from 0 for a mild one to 1.
    double severity = 0;
    bool sorts = false;
};

JobTraits chooseTraits(PlantedFault fault, std::uint32_t seed)
{
    using enum PlantedFault;
    Dice dice(seed);
    JobTraits traits{.onAscend = dice.oneIn(2),
                     .trains = !dice.oneIn(3),
                     .hasTwoRanks = dice.oneIn(5),
                     .endsWithSynchronize = !dice.oneIn(3),
                     .tokens = 512 * dice.between(4, 12),
                     .hostTime = dice.micros(15, 60),
                     .queueTime = dice.micros(8, 30),
                     .severity = dice.between(0, 100) / 100.0,
                     .sorts = dice.oneIn(2)};
    if (fault == AiCpuOps || fault == Casts || fault == Compiling)
        traits.onAscend = true;
    if (fault == PageableCopies)
        traits.onAscend = false;
    if (fault == LateRank || fault == LateLoader)
        traits.hasTwoRanks = true;
    if (fault == SmallOps)
        traits.tokens = 16 * dice.between(1, 3);
    traits.trains = traits.trains || traits.hasTwoRanks;
    return traits;
}

/// Writes one step of one rank.
class StepWriter {
public:
    StepWriter(const JobTraits& traits, PlantedFault fault) : m_traits(traits), m_fault(fault) {}

    Script write() &&
    {
        constexpr int layers = 8;
        addInput();
        for (int layer = 0; layer < layers; ++layer) {
            const bool isBackward = m_traits.trains && layer >= layers / 2;
            m_scope = isBackward ? "autograd::engine::evaluate_function: LayerBackward0" : "";
            addLayer();
            if (isBackward && m_traits.hasTwoRanks && layer % 2 == 1)
                add({.kind = CallKind::Collective,
                     .name = "c10d::allreduce_",
                     .kernel = allReduceKernelOf(m_traits.onAscend),
                     .deviceTime = matmulTime()});
        }
        m_scope.clear();
        if (m_traits.hasTwoRanks)
            add({.kind = CallKind::Join, .name = "c10d::wait"});
        if (m_traits.trains)
            addVectorOp("aten::_fused_adamw_", "ApplyAdamW", "multi_tensor_apply_kernel", 4).scope =
                "Optimizer.step#AdamW.step";
        if (m_traits.endsWithSynchronize)
            add({.kind = CallKind::ReadBack, .name = "aten::item"});
        add({.kind = CallKind::EndOfStep});
        return std::move(m_step);
    }

private:
    /// The time is `least` for the mildest fault, and `most` for the worst.
    Nanos bySeverity(Nanos time, double least, double most) const
    {
        return std::llround(static_cast<double>(time) * (least + (most - least) * m_traits.severity));
    }

    /// A 16-bit matmul with a weight of 4096 by 4096 runs at about 240 TFLOPS.
    Nanos matmulTime() const { return 3000 + 140 * m_traits.tokens; }
    /// An op that reads and writes the hidden state once.
    Nanos passTime() const { return 2000 + 12 * m_traits.tokens; }
    Nanos healthyStep() const { return 30 * matmulTime(); }
    std::string hidden() const { return fmt::format("{},4096", m_traits.tokens); }

    ScriptCall& add(ScriptCall call)
    {
        call.scope = m_scope;
        call.hostTime = m_traits.hostTime;
        call.queueTime = m_traits.queueTime;
        if (m_fault == PlantedFault::Compiling && call.kind == CallKind::Op)
            call.compileTime = bySeverity(matmulTime(), 0.8, 2);
        return m_step.emplace_back(std::move(call));
    }

    ScriptCall& addVectorOp(const std::string& name, const std::string& type, const std::string& kernel,
                            double passes = 1)
    {
        return add({.name = name,
                    .kernel = m_traits.onAscend ? type : kernel,
                    .inputs = hidden(),
                    .output = hidden(),
                    .deviceTime = std::llround(static_cast<double>(passTime()) * passes)});
    }

    ScriptCall& addMatrixOp(const std::string& name, const std::string& type, const std::string& inputs,
                            const std::string& output, Nanos time)
    {
        return add({.name = name,
                    .kernel = m_traits.onAscend ? type : "ampere_fp16_s16816gemm_fp16_256x128_ldg8_f2f_tn",
                    .inputs = inputs,
                    .output = output,
                    .unit = "AI_CORE",
                    .deviceTime = time});
    }

    void addInput()
    {
        ScriptCall& load = add(
            {.kind = CallKind::Load, .name = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"});
        // A host that does not wait for the device hides as much loading as the device has work.
        const double hiddenSteps = m_traits.endsWithSynchronize ? 0 : 1;
        if (m_fault == PlantedFault::SlowLoader || m_fault == PlantedFault::LateLoader)
            load.hostTime = bySeverity(healthyStep(), hiddenSteps + 0.25, hiddenSteps + 2);
        ScriptCall& upload = add({.kind = CallKind::Upload, .name = "aten::copy_", .deviceTime = passTime()});
        if (m_fault == PlantedFault::PageableCopies) {
            upload.kind = CallKind::PageableUpload;
            upload.deviceTime = bySeverity(healthyStep(), 0.2, 1.5);
            upload.isPlanted = true;
        }
    }

    void addLinear()
    {
        if (m_fault == PlantedFault::Casts) {
            ScriptCall& cast = addVectorOp("aten::_to_copy", "Cast", "", 2 + 4 * m_traits.severity);
            cast.dataType = "FLOAT";
            cast.isPlanted = true;
        }
        ScriptCall& matmul =
            addMatrixOp("aten::mm", "MatMulV2", hidden() + ";4096,4096", hidden(), matmulTime());
        if (m_fault != PlantedFault::Float32Matmuls)
            return;
        matmul.dataType = "FLOAT";
        matmul.deviceTime *= m_traits.onAscend ? 4 : 15;
        matmul.isPlanted = true;
        if (!m_traits.onAscend)
            matmul.kernel = "ampere_sgemm_128x64_tn";
    }

    void addNorm()
    {
        if (m_fault != PlantedFault::UnfusedChain) {
            addVectorOp("aten::rms_norm", "RmsNorm", "rms_norm_kernel");
            return;
        }
        for (const auto& [name, type] : {std::pair<std::string, std::string>("pow", "Pows"),
                                         {"mean", "ReduceMean"},
                                         {"add", "Adds"},
                                         {"rsqrt", "Rsqrt"},
                                         {"mul", "Mul"},
                                         {"mul", "Mul"}})
            addVectorOp("aten::" + name, type, name + "_elementwise_kernel", 1 + 2 * m_traits.severity)
                .isPlanted = true;
    }

    void addAttention()
    {
        const int length = std::min(512, m_traits.tokens);
        const int heads = 32 * m_traits.tokens / length;
        const std::string values = fmt::format("{},{},128", heads, length);
        if (m_fault != PlantedFault::UnfusedAttention) {
            const std::string query = fmt::format("{},32,{},128", heads / 32, length);
            ScriptCall& fused = addMatrixOp("aten::_scaled_dot_product_flash_attention", "FlashAttentionScore",
                                            fmt::format("{0};{0};{0}", query), query, matmulTime() / 3);
            if (!m_traits.onAscend)
                fused.kernel = "flash_fwd_kernel";
            return;
        }
        const std::string scores = fmt::format("{0},{1},{1}", heads, length);
        addMatrixOp("aten::bmm", "BatchMatMulV2", fmt::format("{};{},128,{}", values, heads, length), scores,
                    matmulTime() / 3)
            .isPlanted = true;
        ScriptCall& softmax =
            addVectorOp("aten::_softmax", "SoftmaxV2", "softmax_warp_forward", 4 + 20 * m_traits.severity);
        softmax.inputs = softmax.output = scores;
        softmax.isPlanted = true;
        addMatrixOp("aten::bmm", "BatchMatMulV2", scores + ';' + values, values, matmulTime() / 3).isPlanted =
            true;
    }

    void addLayer()
    {
        addNorm();
        addLinear();
        addAttention();
        addLinear();
        addVectorOp("aten::silu", "Swish", "silu_elementwise_kernel");
        if (m_fault == PlantedFault::AiCpuOps) {
            ScriptCall& op = addVectorOp(m_traits.sorts ? "aten::sort" : "aten::index",
                                         m_traits.sorts ? "Sort" : "Index", "", 5 + 60 * m_traits.severity);
            op.unit = "AI_CPU";
            op.dataType = "INT64";
            op.isPlanted = true;
        }
        addLinear();
        if (m_fault == PlantedFault::SyncsInLoop) {
            add({.kind = CallKind::ReadBack, .name = "aten::item"});
            add({.kind = CallKind::HostWork, .name = "aten::tensor"}).hostTime =
                bySeverity(matmulTime(), 0.6, 2);
        }
    }

    const JobTraits& m_traits;
    const PlantedFault m_fault;
    std::string m_scope;
    Script m_step;
};

} // namespace

void scaleTime(Nanos& time, double factor)
{
    time = std::llround(static_cast<double>(time) * factor);
}

ScriptedJob jobWithFault(PlantedFault fault, std::uint32_t seed)
{
    const JobTraits traits = chooseTraits(fault, seed);
    ScriptedJob job{seed, traits.onAscend, {}};
    job.ranks.assign(traits.hasTwoRanks ? 2 : 1, fourStepsOf(StepWriter(traits, fault).write()));
    if (fault == PlantedFault::LateLoader)
        job.ranks[0] = fourStepsOf(StepWriter(traits, PlantedFault::None).write());
    if (fault == PlantedFault::LateRank) {
        JobTraits longer = traits;
        longer.tokens += 512 * static_cast<int>(std::ceil(traits.tokens * (0.2 + traits.severity) / 512));
        job.ranks[1] = fourStepsOf(StepWriter(longer, fault).write());
        // The gradients are of one size on all ranks.
        for (std::size_t index = 0; index < job.ranks[1].size(); ++index) {
            if (job.ranks[1][index].kind == CallKind::Collective)
                job.ranks[1][index] = job.ranks[0][index];
        }
    }
    return job;
}

ScriptedJob randomScriptedJob(std::uint32_t seed)
{
    Dice dice(seed);
    const bool onAscend = seed % 2 == 0;
    const int longestCall = dice.between(20, 200);
    const int longestOp = dice.between(20, 400);
    Script step;
    const auto add = [&](ScriptCall call) {
        call.hostTime = dice.micros(10, longestCall);
        call.queueTime = dice.micros(5, longestCall / 2);
        step.push_back(std::move(call));
    };
    for (int count = 0; count < 24; ++count) {
        add({.name = "aten::mul",
             .kernel = "Mul",
             .inputs = "8,8",
             .output = "8,8",
             .deviceTime = dice.micros(2, longestOp)});
        if (dice.oneIn(10) || count == 12)
            add({.kind = CallKind::Collective,
                 .name = "c10d::allreduce_",
                 .kernel = allReduceKernelOf(onAscend),
                 .deviceTime = dice.micros(50, 1500)});
        if ((count > 12 && dice.oneIn(10)) || count == 22)
            add({.kind = CallKind::Join, .name = "c10d::wait"});
        if (dice.oneIn(30))
            add({.kind = CallKind::ReadBack, .name = "aten::item"});
    }
    if (!dice.oneIn(4))
        add({.kind = CallKind::ReadBack, .name = "aten::item"});
    add({.kind = CallKind::EndOfStep});
    return {seed, onAscend, {fourStepsOf(step)}};
}

ScriptedJob withEffect(ScriptedJob job, const Effect& effect)
{
    // No rank is waited for once all have the work of the first.
    if (effect.waits)
        job.ranks.back() = job.ranks.front();
    for (Script& script : job.ranks) {
        for (ScriptCall& call : script) {
            double host = call.kind == CallKind::Load ? effect.loader.value_or(1) : effect.host.value_or(1);
            if (call.isPlanted) {
                host *= effect.theirCalls.value_or(1);
                scaleTime(call.deviceTime, effect.ops.value_or(1));
            }
            scaleTime(call.hostTime, host);
            scaleTime(call.queueTime, host);
            scaleTime(call.compileTime, host * effect.calls.value_or(1));
            call.waits = !effect.dropsSyncs;
        }
    }
    return job;
}

} // namespace npuscope::test
