#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace npuscope {

/// A hint that a line may match some rule. No rule is tried on a line without its cue.
/// Trying every rule on every line of the benchmark's log takes 3.7 times as long.
enum class Cue : std::uint8_t {
    StepTime,
    Megatron,
    BatchCost,
    Data,
    Time,
    PerSecond,
    Phases,
    Totals,
    Keyword,
    Step,
    Iter,
    Epoch,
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
    /// A signal, an exit status, or a word for the end of a job.
    End,
    TensorFlow,
    PyTorch,
    MindSpore,
    Paddle,
    Ascend,
    Norm,
    Wait,
    Serving,
    Monitor,
};

/// The cue that these four bytes give. Throws `std::out_of_range` if they give none.
Cue cueOfGram(std::string_view gram);

class Cues {
public:
    /// Looks up every four bytes of the line in one pass, whatever their case.
    explicit Cues(std::string_view line);

    /// Cues under which every rule is tried. A test reads logs both ways, so a rule cannot outgrow its cue.
    static Cues forEveryRule(std::string_view line);

    template <class... Any>
    bool has(Any... any) const
    {
        return (m_bits & (bitOf(any) | ...)) != 0;
    }

    /// Returns where the first of the cues `any` is. At least one of them must be there.
    template <class... Any>
    std::size_t firstOf(Any... any) const
    {
        return std::min({(has(any) ? m_first[static_cast<std::size_t>(any)] : UINT32_MAX)...});
    }

    /// Returns the line from a little before the first of the cues `any`, which leaves room for what a rule
    /// looks back at.
    template <class... Any>
    std::string_view near(std::string_view line, Any... any) const
    {
        const std::size_t first = firstOf(any...);
        return line.substr(first - std::min<std::size_t>(first, 12));
    }

    static constexpr std::uint64_t bitOf(Cue cue) { return std::uint64_t{1} << static_cast<int>(cue); }

private:
    std::uint64_t m_bits = 0;
    std::array<std::uint32_t, static_cast<std::size_t>(Cue::Monitor) + 1> m_first{};
};

} // namespace npuscope
