#include "support/step_simulator.h"

#include <algorithm>
#include <array>
#include <optional>
#include <random>

namespace npuscope::test {

namespace {

class RankSimulator {
public:
    RankSimulator(const ScriptedJob& job, std::size_t rank)
        : m_script(job.ranks[rank]), m_onAscend(job.onAscend), m_random(job.seed * 64 + rank)
    {
    }

    /// Runs the script until a collective starts on the device, and returns that time. At the script's end it
    /// returns nothing.
    std::optional<Nanos> runToCollective()
    {
        while (m_next < m_script.size()) {
            m_call = &m_script[m_next++];
            run();
            if (m_call->kind == CallKind::Collective)
                return m_recording.tasks.back().range.start;
        }
        return std::nullopt;
    }

    /// Ends the collective that `runToCollective` stopped at.
    void finishCollective(Nanos lastArrival)
    {
        m_streamFree[1] = m_recording.tasks.back().range.end = lastArrival + m_call->deviceTime;
        m_collectivesDone = recordEvent(true);
        closeCall();
    }

    RankRecording take() { return std::move(m_recording); }

private:
    using Thread = RankRecording::Thread;
    using Layer = RankRecording::Layer;

    Nanos jittered(Nanos time, int percent)
    {
        return time * (1000 - 10 * percent + static_cast<Nanos>(m_random() % (20 * percent + 1))) / 1000;
    }

    /// Lets the calling thread work for that many hundredths of the call's time.
    TimeRange work(int hundredths)
    {
        const Nanos start = m_now;
        m_now += 10 + jittered(m_call->hostTime * hundredths / 100, 10);
        return {start, m_now};
    }

    /// Makes a call of the runtime, through the queue on Ascend. Returns when the device can act on it.
    Nanos send(const std::string& gpuCall, const std::string& ascendCall)
    {
        const TimeRange call = work(10);
        ++m_link;
        if (!m_onAscend) {
            m_recording.calls.push_back({Layer::Runtime, m_thread, gpuCall, call, m_link});
            return call.end + jittered(4000, 30);
        }
        const Nanos start = std::max(call.start + jittered(10'000, 30), m_queueFree + jittered(2000, 30));
        const Nanos length = 40 + jittered(m_call->queueTime, 10);
        const Nanos compiling = jittered(m_call->compileTime, 10);
        const TimeRange launch{start + compiling + length / 2, start + compiling + length * 9 / 10};
        m_queueFree = start + compiling + length;
        m_recording.calls.push_back({Layer::Enqueue, m_thread, "Enqueue", call, m_link});
        m_recording.calls.push_back(
            {Layer::Dequeue, Thread::Queue, "Dequeue@" + m_call->kernel, {start, m_queueFree}, m_link});
        if (compiling > 0)
            m_recording.calls.push_back({Layer::Runtime, Thread::Queue, "AscendCL@aclopCompileAndExecute",
                                         TimeRange{start + 5, launch.end + 2}});
        m_recording.calls.push_back({Layer::Runtime, Thread::Queue, ascendCall, launch, m_link});
        return launch.end + jittered(4000, 30);
    }

    TimeRange addTask(const std::string& name, bool onSideStream, Nanos sent, Nanos length,
                      bool isEvent = false)
    {
        Nanos& free = m_streamFree[onSideStream];
        const Nanos start = std::max(sent, free + jittered(1000, 30));
        free = start + length;
        m_recording.tasks.push_back({name, onSideStream, TimeRange{start, free}, m_link,
                                     isEvent ? nullptr : m_call, m_thread, m_callStart,
                                     static_cast<int>(m_recording.stepEnds.size()) + 1});
        return {start, free};
    }

    /// Returns when the event happens. A GPU's trace has no tasks for events.
    Nanos recordEvent(bool onSideStream)
    {
        const Nanos sent = send("cudaEventRecord", "AscendCL@aclrtRecordEvent");
        if (m_onAscend)
            return addTask("EVENT_RECORD", onSideStream, sent, 20, true).end;
        return std::max(sent, m_streamFree[onSideStream]);
    }

    void waitForEvent(bool onSideStream, Nanos happens)
    {
        const Nanos sent = send("cudaStreamWaitEvent", "AscendCL@aclrtStreamWaitEvent");
        if (m_onAscend)
            addTask("EVENT_WAIT", onSideStream, sent, 20, true);
        m_streamFree[onSideStream] = std::max(m_streamFree[onSideStream], happens + jittered(450, 20));
        if (m_onAscend)
            m_recording.tasks.back().range.end = m_streamFree[onSideStream];
    }

    /// torch_npu empties its queue first.
    void synchronize()
    {
        work(5);
        const Nanos drained = m_queueFree + jittered(8000, 30);
        const Nanos streamDone = m_streamFree[0] + jittered(8000, 30);
        const Nanos start = m_onAscend && m_call->waits ? std::max(m_now, drained) : m_now;
        m_now = std::max(start + jittered(4000, 30), m_call->waits ? streamDone : 0);
        m_recording.calls.push_back(
            {Layer::Runtime, m_thread,
             m_onAscend ? "AscendCL@aclrtSynchronizeStreamWithTimeout" : "cudaStreamSynchronize",
             TimeRange{start, m_now}, ++m_link});
    }

    void copy(const std::string& nameOnGpu, Nanos length, bool blocks)
    {
        const Nanos sent = send("cudaMemcpyAsync", "AscendCL@aclrtMemcpyAsync");
        const TimeRange task = addTask(m_onAscend ? "MEMCPY_ASYNC" : nameOnGpu, false, sent, length);
        if (blocks && !m_onAscend)
            m_now = m_recording.calls.back().range.end = task.end + jittered(3000, 30);
    }

    void run()
    {
        if (m_call->kind == CallKind::EndOfStep) {
            work(100);
            const std::string mark = "ProfilerStep#" + std::to_string(m_recording.stepEnds.size() + 1);
            m_recording.calls.push_back({Layer::Range, Thread::Main, mark, {m_stepStart, m_now}});
            m_recording.stepEnds.push_back(std::max({m_now, m_streamFree[0], m_streamFree[1]}));
            m_stepStart = m_now;
            return;
        }
        m_thread = m_call->scope.starts_with("autograd::") ? Thread::Backward : Thread::Main;
        // Python's own time before a call leaves no event.
        const bool launches = m_call->kind != CallKind::HostWork && m_call->kind != CallKind::Load;
        work(launches ? 30 : 0);
        m_callStart = work(launches ? 50 : 100).start;
        const Nanos length = jittered(m_call->deviceTime, 2);
        switch (m_call->kind) {
        case CallKind::Op:
            addTask(m_call->kernel, false, send("cudaLaunchKernel", "Node@launch"), length);
            break;
        case CallKind::Upload: copy("Memcpy HtoD (Pinned -> Device)", length, false); break;
        case CallKind::PageableUpload:
            copy("Memcpy HtoD (Pageable -> Device)", length, true);
            synchronize();
            break;
        case CallKind::ReadBack:
            if (!m_onAscend)
                copy("Memcpy DtoH (Device -> Pinned)", 2000, false);
            synchronize();
            break;
        case CallKind::Join: waitForEvent(false, m_collectivesDone); break;
        case CallKind::Collective:
            waitForEvent(true, recordEvent(false));
            addTask(m_call->kernel, true, send("cudaLaunchKernelExC", "Node@launch"), 0);
            return;
        default: break;
        }
        closeCall();
    }

    void closeCall()
    {
        const bool isLoad = m_call->kind == CallKind::Load;
        work(isLoad || m_call->kind == CallKind::HostWork ? 0 : 10);
        m_recording.calls.push_back({isLoad ? Layer::Range : Layer::FrameworkOp, m_thread, m_call->name,
                                     TimeRange{m_callStart, m_now}, 0,
                                     m_call->inputs.empty() ? nullptr : m_call});
        if (!m_call->scope.empty())
            m_recording.calls.push_back(
                {Layer::FrameworkOp, m_thread, m_call->scope, {m_callStart - 4, m_now + 4}});
    }

    const Script& m_script;
    const bool m_onAscend;
    std::mt19937 m_random;
    RankRecording m_recording;
    std::size_t m_next = 0;
    const ScriptCall* m_call = nullptr;
    Thread m_thread = Thread::Main;
    int m_link = 0;
    Nanos m_now = 0;
    Nanos m_stepStart = 0;
    Nanos m_callStart = 0;
    Nanos m_queueFree = 0;
    /// The stream of ops comes first.
    std::array<Nanos, 2> m_streamFree{};
    Nanos m_collectivesDone = 0;
};

} // namespace

std::vector<RankRecording> simulateJob(const ScriptedJob& job)
{
    std::vector<RankSimulator> ranks;
    ranks.reserve(job.ranks.size());
    for (std::size_t rank = 0; rank < job.ranks.size(); ++rank)
        ranks.emplace_back(job, rank);
    while (true) {
        std::optional<Nanos> lastArrival;
        for (RankSimulator& rank : ranks)
            lastArrival = std::max(lastArrival, rank.runToCollective());
        if (!lastArrival)
            break;
        for (RankSimulator& rank : ranks)
            rank.finishCollective(*lastArrival);
    }
    std::vector<RankRecording> recordings;
    recordings.reserve(ranks.size());
    for (RankSimulator& rank : ranks)
        recordings.push_back(rank.take());
    return recordings;
}

Nanos simulatedStepOf(const ScriptedJob& job)
{
    const std::vector<Nanos> ends = simulateJob(job).front().stepEnds;
    return (ends.back() - ends.front()) / (std::ssize(ends) - 1);
}

} // namespace npuscope::test
