#include "demo/demo_transformer.h"

#include <fmt/format.h>

#include <span>

namespace npuscope {

namespace {

/// One job of the model. A device with no kernel for it does it inside another.
struct TransformerOp {
    std::string_view gpuKernel;
    double gpuMicros;
    std::string_view npuType;
    double npuMicros;
    std::string_view npuCore = "AI_VECTOR_CORE";
};

constexpr std::string_view cube = "AI_CORE";
constexpr std::string_view gemm = "ampere_bf16_s16816gemm_bf16_128x256_tn";
constexpr std::string_view backwardGemm = "ampere_bf16_s16816gemm_bf16_256x128_nn";
constexpr TransformerOp residualAdd{"add_elementwise_kernel", 34, "Add", 36};
constexpr TransformerOp forwardNorm{"rms_norm_forward_kernel", 48, "RmsNorm", 44};
constexpr TransformerOp backwardNorm{"rms_norm_backward_kernel", 92, "RmsNormGrad", 88};

constexpr TransformerOp embedding[] = {{"embedding_gather_kernel", 70, "GatherV2", 85}};
constexpr TransformerOp forwardLayer[] = {
    forwardNorm,
    {gemm, 420, "MatMulV2", 405, cube},
    {"rotary_embedding_kernel", 52, "RotaryPositionEmbedding", 58},
    {"flash_fwd_kernel", 380, "FlashAttentionScore", 396, "MIX_AIC"},
    {gemm, 145, "MatMulV2", 139, cube},
    residualAdd,
    forwardNorm,
    {gemm, 760, "MatMulV2", 742, cube},
    {"", 0, "Cast", 228},
    {"", 0, "Slice", 151},
    {"swiglu_forward_kernel", 105, "Swish", 163},
    {"", 0, "Slice", 151},
    {"", 0, "Mul", 236},
    {"", 0, "Cast", 118},
    {gemm, 385, "MatMulV2", 371, cube},
    residualAdd,
};
constexpr TransformerOp headAndLoss[] = {
    forwardNorm,
    {"ampere_bf16_s16816gemm_bf16_256x256_tn", 2150, "MatMulV3", 2080, cube},
    {"cross_entropy_forward_kernel", 410, "CrossEntropyLoss", 450},
    {"cross_entropy_backward_kernel", 430, "CrossEntropyLossGrad", 470},
    {"ampere_bf16_s16816gemm_bf16_256x256_nn", 2160, "MatMulV3", 2100, cube},
    {"ampere_bf16_s16816gemm_bf16_256x256_nt", 2190, "MatMulV3", 2130, cube},
    backwardNorm,
};
constexpr TransformerOp backwardLayer[] = {
    {backwardGemm, 380, "MatMulV2", 368, cube},
    {backwardGemm, 392, "MatMulV2", 380, cube},
    {"", 0, "Cast", 118},
    {"", 0, "Mul", 236},
    {"", 0, "Mul", 236},
    {"swiglu_backward_kernel", 170, "SwishGrad", 245},
    {"", 0, "ConcatD", 300},
    {"", 0, "Cast", 228},
    {backwardGemm, 755, "MatMulV2", 735, cube},
    {backwardGemm, 772, "MatMulV2", 750, cube},
    backwardNorm,
    residualAdd,
    {backwardGemm, 143, "MatMulV2", 138, cube},
    {backwardGemm, 149, "MatMulV2", 143, cube},
    {"flash_bwd_kernel", 960, "FlashAttentionScoreGrad", 985, "MIX_AIC"},
    {"rotary_embedding_kernel", 52, "RotaryPositionEmbeddingGrad", 61},
    {backwardGemm, 416, "MatMulV2", 402, cube},
    {backwardGemm, 428, "MatMulV2", 411, cube},
    backwardNorm,
    residualAdd,
};
constexpr TransformerOp update[] = {{"embedding_backward_kernel", 240, "EmbeddingDenseGrad", 265},
                                    {"fused_adam_kernel", 6900, "ApplyAdamW", 7100}};

struct TimedTransformerOp {
    const TransformerOp* op;
    int step;
    TimeRange range;
};

std::vector<TimedTransformerOp> runTransformer(double TransformerOp::* micros, unsigned seed)
{
    constexpr int steps = 8;
    constexpr int layers = 12;
    Jitter jitter(seed);
    std::vector<TimedTransformerOp> timed;
    Nanos now = 1'000'000;
    for (int step = 1; step <= steps; ++step) {
        const auto run = [&](std::span<const TransformerOp> ops, int times) {
            for (int time = 0; time < times; ++time) {
                for (const TransformerOp& op : ops) {
                    if (op.*micros == 0)
                        continue;
                    timed.push_back({&op, step, {now, now + jitter(op.*micros / 1000, 0.03)}});
                    now = timed.back().range.end + 2'000;
                }
            }
        };
        run(embedding, 1);
        run(forwardLayer, layers);
        run(headAndLoss, 1);
        run(backwardLayer, layers);
        run(update, 1);
    }
    return timed;
}

} // namespace

DemoFiles demoTransformerOnGpu()
{
    std::string text = R"({"schemaVersion":1,"metadata":{"synthetic":true},"traceEvents":[)";
    const auto add = [&](std::string_view category, std::string_view name, int pid, TimeRange range, int link) {
        text += fmt::format(R"({{"ph":"X","cat":"{}","name":"{}","pid":{},"tid":7,"ts":{},"dur":{},)"
                            R"("args":{{"device":0,"stream":7,"correlation":{}}}}},)"
                            "\n",
                            category, name, pid, exactMicros(range.start), exactMicros(range.length()), link);
    };
    constexpr int hostProcess = 100;
    const std::vector<TimedTransformerOp> ops = runTransformer(&TransformerOp::gpuMicros, 5);
    int link = 0;
    for (auto first = ops.begin(); first != ops.end();) {
        const auto end = std::ranges::find(first, ops.end(), first->step + 1, &TimedTransformerOp::step);
        // The host launches each kernel some time before it starts.
        constexpr Nanos lead = 20'000;
        add("user_annotation", fmt::format("ProfilerStep#{}", first->step), hostProcess,
            {first->range.start - lead, std::prev(end)->range.end - lead}, 0);
        for (; first != end; ++first) {
            const Nanos launch = first->range.start - lead;
            add("cuda_runtime", "cudaLaunchKernel", hostProcess, {launch + 1'000, launch + 6'000}, ++link);
            add("kernel", first->op->gpuKernel, 0, first->range, link);
        }
    }
    return {{"synthetic.pt.trace.json", text + "{}]}\n"}};
}

DemoFiles demoTransformerOnNpu()
{
    std::string table = "Step Id,Device_id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us)\n";
    for (const auto& [op, step, range] : runTransformer(&TransformerOp::npuMicros, 6))
        table += fmt::format("{0},0,2,aclnn{1},{1},{2},{3},{4}\n", step, op->npuType, op->npuCore,
                             exactMicros(range.start), exactMicros(range.length()));
    return {{"profiler_info.json", "{}"},
            {"profiler_metadata.json", R"({"synthetic":true})"},
            {"ASCEND_PROFILER_OUTPUT/kernel_details.csv", table}};
}

} // namespace npuscope
