#pragma once

#include "store/op_table.h"

namespace npuscope {

// What a test of single kernels records beyond their durations.

/// A way that data takes between the memories and units of a core. Saved runs hold these numbers: add at the
/// end only.
enum class DataPath : std::uint8_t {
    /// All that the core reads from global memory (GM), and all that it writes there.
    GmToCore,
    CoreToGm,
    GmToL1,
    /// All that is written into L1, and all that is read from it.
    IntoL1,
    OutOfL1,
    /// The counters of these two also hold what a kernel loads into L0 straight from GM.
    L1ToL0a,
    L1ToL0b,
    L0aToCube,
    L0bToCube,
    CubeToL0c,
    L0cToCube,
    L0cToL1,
    L0cToGm,
    L0cToVector,
    VectorToL0c,
    GmToUb,
    UbToGm,
    UbToVector,
    VectorToUb,
    UbToScalar,
    ScalarToUb
};

/// The spellings in JSON, in the order of the paths. The catalogue words them under `data-path.<key>`.
inline constexpr auto dataPathKeys = std::to_array<std::string_view>(
    {"gm_to_core",   "core_to_gm",    "gm_to_l1",      "into_l1",     "out_of_l1",   "l1_to_l0a",
     "l1_to_l0b",    "l0a_to_cube",   "l0b_to_cube",   "cube_to_l0c", "l0c_to_cube", "l0c_to_l1",
     "l0c_to_gm",    "l0c_to_vector", "vector_to_l0c", "gm_to_ub",    "ub_to_gm",    "ub_to_vector",
     "vector_to_ub", "ub_to_scalar",  "scalar_to_ub"});

constexpr std::size_t indexOf(DataPath path)
{
    return static_cast<std::size_t>(path);
}

/// A share that a core's counters give. Saved runs hold these numbers: add at the end only.
enum class CoreRatio : std::uint8_t {
    /// These four are shares of the accesses to a cache.
    L2Hit,
    L2ReadHit,
    L2WriteHit,
    InstructionMiss,
    /// The share of the cycles in which a conflict blocks the vector unit. The rest are its kinds.
    Conflict,
    BankGroupConflict,
    BankConflict,
    ResourceConflict,
    TransferConflict,
    StoreConflict,
    LoadConflict,
    SpecialFunctionConflict
};

/// The spellings in JSON, in the order of the ratios. The catalogue words them under `core-ratio.<key>`.
inline constexpr auto coreRatioKeys = std::to_array<std::string_view>(
    {"l2_hit", "l2_read_hit", "l2_write_hit", "icache_miss", "conflict", "bank_group_conflict", "bank_conflict",
     "resource_conflict", "mte_conflict", "store_conflict", "load_conflict", "sfu_conflict"});

constexpr std::size_t indexOf(CoreRatio ratio)
{
    return static_cast<std::size_t>(ratio);
}

/// The data that went along one path of one core.
struct PathTraffic {
    /// The rate is in units of 2^30 bytes a second, which the profiler calls GB/s.
    std::optional<double> rate;
    std::optional<double> bytes;
    /// The rate as a share of what the path can carry.
    std::optional<double> usage;

    bool isKnown() const { return rate || bytes; }
};

/// No counter of a core reaches this, in any unit.
inline constexpr double largestCoreCounter = 1e15;

/// What one core did in one op.
struct CoreRun {
    Row op = 0;
    /// The piece of the op that it worked on.
    int block = 0;
    /// "cube0", "vector1". It is `None` where a chip gives one set of figures for all its cores.
    StringId core{};
    /// `AiCore` or `AiVector`.
    Unit unit = Unit::AiCore;
    Nanos time = 0;
    /// The pipelines' work, as shares of the op's time if it is mixed or simulated, else of the core's.
    PipeRatios pipes{};
    /// The shares of the same time in which each pipeline was blocked.
    PipeRatios blocked{};
    std::array<std::optional<Nanos>, allPipes.size()> pipeTimes{};
    std::array<std::optional<double>, coreRatioKeys.size()> ratios{};
    std::array<PathTraffic, dataPathKeys.size()> traffic{};
};

/// How one op of a kernel test was launched.
struct KernelLaunch {
    Row op = 0;
    std::optional<int> blocks;
    std::optional<int> megahertz;
    std::optional<int> ratedMegahertz;
};

} // namespace npuscope
