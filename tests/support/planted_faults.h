#pragma once

#include "findings/remedy.h"
#include "support/step_simulator.h"

namespace npuscope::test {

enum class PlantedFault : std::uint8_t {
    None,
    SlowLoader,
    /// Each layer reads a value back, and the host works on it before it launches more.
    SyncsInLoop,
    Float32Matmuls,
    /// Indexing, or a sort of integers, runs on the AI CPU.
    AiCpuOps,
    /// The batch is so small that the ops are shorter than their launches.
    SmallOps,
    /// Each RMS norm is written out as six ops.
    UnfusedChain,
    UnfusedAttention,
    Casts,
    PageableCopies,
    /// The launch queue compiles each op before it launches it.
    Compiling,
    /// The second of two ranks has more to compute.
    LateRank,
    /// The second of two ranks waits for its loader.
    LateLoader
};

/// Four steps of a small transformer, which has that fault and no other. The seed decides its sizes, the size
/// of the fault, whether it trains and whether its steps end with a synchronize. It also decides the device and
/// the number of ranks, where the fault leaves a choice.
ScriptedJob jobWithFault(PlantedFault fault, std::uint32_t seed);

/// Four steps of random ops, collectives and synchronizes on one rank, whose peers are never late.
ScriptedJob randomScriptedJob(std::uint32_t seed);

/// The job after a remedy has had its assumed effect. What is about some ops or calls alters the planted ones.
ScriptedJob withEffect(ScriptedJob job, const Effect& effect);

/// Multiplies a time of the script.
void scaleTime(Nanos& time, double factor);

} // namespace npuscope::test
