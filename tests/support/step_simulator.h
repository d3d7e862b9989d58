#pragma once

#include "support/files.h"

namespace npuscope::test {

// A simulator of PyTorch jobs, which shares no code with the replay. Each rank has a host, torch_npu's launch
// queue if it is on Ascend, a stream for ops and a stream for collectives.

enum class CallKind : std::uint8_t {
    Op,
    /// A copy to the device from pinned memory, which does not block.
    Upload,
    /// A copy from pageable memory. On a GPU the call returns when the copy is over.
    PageableUpload,
    /// An all-reduce, which waits for the ops before it and for the other ranks.
    Collective,
    /// Makes the later ops wait for the collectives so far.
    Join,
    /// The host waits for the stream of ops, as `item()` does.
    ReadBack,
    /// Work on the host that launches nothing.
    HostWork,
    Load,
    EndOfStep
};

/// One line of a simulated script.
struct ScriptCall {
    CallKind kind = CallKind::Op;
    /// The framework's name for the call.
    std::string name{};
    /// A GPU's kernel, or an Ascend op type.
    std::string kernel{};
    /// The shapes are spelt as in "8,16;16,4".
    std::string inputs{};
    std::string output{};
    /// The data type is spelt as Ascend does: FLOAT16, DT_BF16, FLOAT or INT64.
    std::string dataType = "FLOAT16";
    std::string unit = "AI_VECTOR_CORE";
    /// The name of a range around the call. Calls in one of autograd's ranges run on its thread.
    std::string scope{};
    Nanos hostTime = 0;
    /// The work of the launch queue's thread: for the launch, and for compiling the op before it.
    Nanos queueTime = 0;
    Nanos compileTime = 0;
    /// For a collective this is the transfer, which starts when the last rank arrives.
    Nanos deviceTime = 0;
    /// A read-back with this unset does its work, and does not wait.
    bool waits = true;
    /// Whether the call belongs to a planted fault.
    bool isPlanted = false;
};

using Script = std::vector<ScriptCall>;

struct ScriptedJob {
    /// It decides the jitter. A job with other times for the same calls gets the same jitter.
    std::uint32_t seed = 1;
    bool onAscend = false;
    /// All ranks must have the same number of collectives.
    std::vector<Script> ranks;
};

/// What happened on one rank. It points into the job.
struct RankRecording {
    enum class Thread : std::uint8_t { Main, Backward, Queue };
    enum class Layer : std::uint8_t { Range, FrameworkOp, Enqueue, Dequeue, Runtime };

    struct HostCall {
        Layer layer = Layer::FrameworkOp;
        Thread thread = Thread::Main;
        std::string name;
        TimeRange range;
        /// The number that the call shares with its task, or zero.
        int link = 0;
        /// It is set for the framework's call of an op.
        const ScriptCall* op = nullptr;
    };

    struct Task {
        std::string name;
        bool isOnSideStream = false;
        TimeRange range;
        int link = 0;
        /// It is null for the record of an event, and for the wait for one.
        const ScriptCall* call = nullptr;
        /// Where the framework's call started.
        Thread thread = Thread::Main;
        Nanos calledAt = 0;
        int step = 0;
    };

    std::vector<HostCall> calls;
    std::vector<Task> tasks;
    /// When both the host and the device were done with each step.
    std::vector<Nanos> stepEnds;
};

std::vector<RankRecording> simulateJob(const ScriptedJob& job);

/// The mean step of the first rank, without its first step.
Nanos simulatedStepOf(const ScriptedJob& job);

/// What the profiler would write: a Kineto trace or a torch_npu folder for each rank. Like those, the files do
/// not say which event a wait is for, nor which stream a call is about.
Files profileOf(const ScriptedJob& job);

} // namespace npuscope::test
