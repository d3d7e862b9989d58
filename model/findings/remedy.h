#pragma once

#include "base/message.h"
#include "store/track.h"

namespace npuscope {

/// Something that a rule saw, and that a remedy may need.
struct Sign {
    /// States it with this run's figures. If it is empty, the catalogue's entry `fact.<name>` does.
    Message because;
    /// The names that a remedy's text is about, and what its code is completed with.
    Message subject;
    std::string code;
    /// What a remedy would alter. The ops are in order of start; without any, they are the finding's.
    std::vector<Row> ops;
    std::vector<SliceRef> calls;
    /// The share of their time that the ops would keep, where the capture tells.
    std::optional<double> factor;
};

/// How a remedy is assumed to alter the step. Each factor multiplies a time.
struct Effect {
    std::optional<double> ops;
    /// The host's work for those ops.
    std::optional<double> theirCalls;
    std::optional<double> calls;
    std::optional<double> host;
    std::optional<double> loader;
    /// The part of collectives before their transfer.
    std::optional<double> waits;
    /// The share of the difference between two stages of a pipeline that goes away.
    std::optional<double> balance;
    bool dropsSyncs = false;
};

/// What a remedy changes besides the speed.
enum class SideEffect : std::uint8_t { None, Numerics, Batch };

/// One thing to do about a finding.
struct Remedy {
    std::string id;
    /// An order, with this run's names.
    Message text;
    /// The evidence that makes it apply.
    Message because;
    /// The setting or the lines to copy. It may be empty.
    std::string code{};
    SideEffect sideEffect = SideEffect::None;
    /// A remedy with no credible effect gets no estimate.
    std::optional<Effect> effect{};
    /// The name of the sign whose ops and calls the effect is on.
    std::string sign{};
    /// The estimated gain of this remedy alone, in the typical step.
    std::optional<Nanos> gain{};
};

/// A capture with no more op types than this is taken for a test of a kernel.
inline constexpr std::size_t mostTypesOfKernelTest = 3;

/// What is known of how a rank was run. An empty value is unknown.
struct RunFacts {
    std::optional<bool> trains;
    std::optional<bool> hasOptimizer;
    std::optional<bool> serves;
    /// Whether most ops are launched as part of a captured graph.
    std::optional<bool> launchesGraphs;
    std::optional<bool> isCompiled;
    std::optional<bool> usesBFloat16;
    std::optional<bool> hasStacks;
    /// Whether it runs only a few kinds of kernel, as a test of a kernel does.
    std::optional<bool> isKernelTest;
    std::optional<bool> isPipelineStage;
    std::optional<bool> blocksLaunches;
};

} // namespace npuscope
