#include "base/thread_pool.h"

#include "base/parallel.h"

#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace npuscope {

/// The pool has one thread fewer than `defaultThreadCount`, since the owner of the work is busy too.
class ThreadPool {
public:
    /// The pool is never destroyed, so its threads need not be stopped when the process ends.
    static ThreadPool& instance()
    {
        static ThreadPool& pool = *new ThreadPool;
        return pool;
    }

    /// The shared work that this thread is helping with. Null if there is none.
    static const SharedWork*& current()
    {
        thread_local const SharedWork* work = nullptr;
        return work;
    }

    void offer(SharedWork& work)
    {
        const std::scoped_lock lock(m_mutex);
        for (; m_threads + 1 < defaultThreadCount(); ++m_threads)
            std::thread([this] { serve(); }).detach();
        m_offers.push_back(&work);
        for (unsigned helper = 0; helper < work.m_wanted; ++helper)
            m_wakesThreads.notify_one();
        m_wakesOwners.notify_all();
    }

    /// While it waits, the owner helps with the work that its helpers share in turn. Any other work might take
    /// long, or need a lock that the owner holds.
    void withdraw(SharedWork& work)
    {
        std::unique_lock lock(m_mutex);
        std::erase(m_offers, &work);
        while (work.m_running > 0) {
            const auto nested =
                std::ranges::find_if(m_offers, [&](const SharedWork* each) { return isPartOf(each, work); });
            if (nested == m_offers.end())
                m_wakesOwners.wait(lock);
            else
                help(**nested, lock);
        }
    }

private:
    static bool isPartOf(const SharedWork* part, const SharedWork& whole)
    {
        while (part && part != &whole)
            part = part->m_parent;
        return part != nullptr;
    }

    [[noreturn]] void serve()
    {
        std::unique_lock lock(m_mutex);
        while (true) {
            m_wakesThreads.wait(lock, [this] { return !m_offers.empty(); });
            help(*m_offers.front(), lock);
        }
    }

    void help(SharedWork& work, std::unique_lock<std::mutex>& lock)
    {
        assert(work.m_wanted > 0);
        if (--work.m_wanted == 0)
            std::erase(m_offers, &work);
        ++work.m_running;
        work.m_wasHelped = true;
        const SharedWork* const outer = std::exchange(current(), &work);
        lock.unlock();
        try {
            work.m_work();
            lock.lock();
        } catch (...) {
            // The lock stays held past this block, so this thread lets go of the exception before the owner
            // can see it.
            lock.lock();
            if (!work.m_failure)
                work.m_failure = std::current_exception();
        }
        current() = outer;
        if (--work.m_running == 0)
            m_wakesOwners.notify_all();
    }

    std::mutex m_mutex;
    std::condition_variable m_wakesThreads;
    std::condition_variable m_wakesOwners;
    /// The work that still wants helpers, oldest first.
    std::vector<SharedWork*> m_offers;
    unsigned m_threads = 0;
};

SharedWork::SharedWork(unsigned helpers, std::function<void()> work)
    : m_work(std::move(work)), m_parent(ThreadPool::current()),
      m_wanted(std::min(helpers, defaultThreadCount() - 1))
{
    if (m_wanted > 0)
        ThreadPool::instance().offer(*this);
}

SharedWork::~SharedWork()
{
    ThreadPool::instance().withdraw(*this);
}

bool SharedWork::finish()
{
    ThreadPool::instance().withdraw(*this);
    if (m_failure)
        std::rethrow_exception(m_failure);
    return m_wasHelped;
}

} // namespace npuscope
