#include "base/pipeline.h"

#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

namespace npuscope {

namespace {

/// No thread waits for its turn: whoever is free does what can be done. A new piece takes the slot that its
/// thread has used last, whose memory is still in that core's cache.
class PipelineRun {
public:
    explicit PipelineRun(const Pipeline& pipeline)
        : m_pipeline(pipeline), m_prepared(pipeline.slots), m_slotOfPiece(pipeline.slots),
          m_freeSlots(pipeline.slots), m_threadOfSlot(pipeline.slots, nobody), m_stages(pipeline.stages.size())
    {
        std::iota(m_freeSlots.rbegin(), m_freeSlots.rend(), std::size_t{0});
    }

    void work()
    {
        std::unique_lock lock(m_mutex);
        const unsigned thread = m_threadCount++;
        bool mayLinger = true;
        try {
            while (!m_failed && !(m_inputEnded && m_stages.back().nextPiece == m_takenCount)) {
                if (runStage(lock, thread) || takeAndPrepare(lock, thread))
                    mayLinger = true;
                else if (m_taking && std::exchange(mayLinger, false))
                    lingerWhileTaking(lock);
                else
                    m_changed.wait(lock);
            }
        } catch (...) {
            if (!lock.owns_lock())
                lock.lock();
            m_failed = true;
            m_changed.notify_all();
            throw;
        }
    }

private:
    static constexpr unsigned nobody = std::numeric_limits<unsigned>::max();

    struct Stage {
        std::size_t nextPiece = 0;
        bool busy = false;
    };

    /// Taking a piece of a plain file is over sooner than a sleeping thread would wake.
    void lingerWhileTaking(std::unique_lock<std::mutex>& lock) const
    {
        using Clock = std::chrono::steady_clock;
        lock.unlock();
        for (const auto end = Clock::now() + std::chrono::microseconds(60); m_taking && Clock::now() < end;)
            std::this_thread::yield();
        lock.lock();
    }

    /// False if no stage has a piece to work on. Later stages come first, since they free slots.
    bool runStage(std::unique_lock<std::mutex>& lock, unsigned thread)
    {
        for (std::size_t index = m_stages.size(); index-- > 0;) {
            Stage& stage = m_stages[index];
            const std::size_t slot = m_slotOfPiece[stage.nextPiece % m_pipeline.slots];
            const bool hasPiece = index == 0 ? stage.nextPiece < m_takenCount && m_prepared[slot]
                                             : stage.nextPiece < m_stages[index - 1].nextPiece;
            if (stage.busy || !hasPiece)
                continue;
            stage.busy = true;
            m_prepared[slot] = false;
            lock.unlock();
            m_pipeline.stages[index](slot, thread);
            lock.lock();
            stage = {stage.nextPiece + 1, false};
            if (index + 1 == m_stages.size())
                m_freeSlots.push_back(slot);
            m_changed.notify_all();
            return true;
        }
        return false;
    }

    /// Takes the thread's own slot that was freed last, else an unused one, else any.
    std::size_t claimSlot(unsigned thread)
    {
        const auto chosen =
            std::ranges::max_element(m_freeSlots.rbegin(), m_freeSlots.rend(), {}, [&](std::size_t slot) {
                return std::pair(m_threadOfSlot[slot] == thread, m_threadOfSlot[slot] == nobody);
            });
        const std::size_t slot = *chosen;
        std::erase(m_freeSlots, slot);
        m_threadOfSlot[slot] = thread;
        return slot;
    }

    /// False if no piece can be taken now.
    bool takeAndPrepare(std::unique_lock<std::mutex>& lock, unsigned thread)
    {
        if (m_taking || m_inputEnded || m_freeSlots.empty())
            return false;
        const std::size_t slot = claimSlot(thread);
        m_slotOfPiece[m_takenCount % m_pipeline.slots] = slot;
        m_taking = true;
        lock.unlock();
        const bool taken = m_pipeline.take(slot);
        lock.lock();
        m_taking = false;
        m_inputEnded = !taken;
        m_changed.notify_all();
        if (taken) {
            ++m_takenCount;
            lock.unlock();
            m_pipeline.prepare(slot, thread);
            lock.lock();
            m_prepared[slot] = true;
        }
        return true;
    }

    const Pipeline& m_pipeline;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    /// For each slot, whether its piece waits for the first stage.
    std::vector<bool> m_prepared;
    /// The slot of each piece, indexed by the piece's number modulo the number of slots.
    std::vector<std::size_t> m_slotOfPiece;
    std::vector<std::size_t> m_freeSlots;
    /// The thread that last prepared a piece in each slot.
    std::vector<unsigned> m_threadOfSlot;
    std::vector<Stage> m_stages;
    std::size_t m_takenCount = 0;
    unsigned m_threadCount = 0;
    std::atomic<bool> m_taking = false;
    bool m_inputEnded = false;
    bool m_failed = false;
};

} // namespace

void runPipeline(const Pipeline& pipeline)
{
    assert(pipeline.slots > 0 && !pipeline.stages.empty());
    PipelineRun run(pipeline);
    runOnThreads(pipeline.threads, [&] { run.work(); });
}

} // namespace npuscope
