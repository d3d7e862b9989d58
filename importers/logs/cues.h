#pragma once

#include <cstdint>
#include <string_view>

namespace npuscope {

/// A hint that a line may match some rule. No rule is tried on a line without its cue.
enum class Cue : std::uint8_t {
    StepTime,
    Megatron,
    BatchCost,
    Data,
    Time,
    PerSecond,
    PerStep,
    Keyword,
    Step,
    Iter,
    Epoch,
    Batch,
    Tqdm,
    Throughput,
    Loss,
    Scale,
    Evaluation,
    Error,
    Traceback,
    Failure,
    Memory,
    Overflow,
    Precision,
    Fallback,
    AiCpu,
    RowSize,
    Warning,
    Routine,
    Plog,
    Adapter,
    Exit,
    TensorFlow,
    PyTorch,
    MindSpore,
    Paddle,
    Ascend,
    Monitor,
};

class Cues {
public:
    /// One pass that looks up every four bytes of the line, whatever their case.
    explicit Cues(std::string_view line);

    template <class... Any>
    bool has(Any... any) const
    {
        return (m_bits & (bitOf(any) | ...)) != 0;
    }

    static constexpr std::uint64_t bitOf(Cue cue) { return std::uint64_t{1} << static_cast<int>(cue); }

private:
    std::uint64_t m_bits = 0;
};

} // namespace npuscope
