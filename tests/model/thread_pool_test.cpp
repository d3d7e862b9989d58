#include "base/parallel.h"
#include "base/progress.h"
#include "base/thread_pool.h"
#include "support/catch.h"

#include <latch>
#include <mutex>
#include <set>
#include <thread>

namespace npuscope::test {
namespace {

/// Gives the pool a helper even on a machine with one core.
struct TwoThreads {
    TwoThreads() { setThreadCount(2); }
    TwoThreads(const TwoThreads&) = delete;
    TwoThreads& operator=(const TwoThreads&) = delete;
    ~TwoThreads() { setThreadCount(0); }
};

/// Runs `work` on a thread of the pool, while the caller waits for it.
void runOnHelper(const std::function<void()>& work)
{
    std::latch started(1);
    SharedWork shared(1, [&] {
        started.count_down();
        work();
    });
    started.wait();
    shared.finish();
}

} // namespace

TEST_CASE("nested parallel calls do all their work, and start no threads of their own", "[model][threads]")
{
    const TwoThreads pool;
    std::mutex mutex;
    std::set<std::size_t> done;
    std::atomic<unsigned> threads = 0;
    forEachInParallel(40, [&](std::size_t outer) {
        forEachInParallel(50, [&](std::size_t inner) {
            if (thread_local bool isCounted = false; !std::exchange(isCounted, true))
                ++threads;
            const std::scoped_lock lock(mutex);
            done.insert(outer * 50 + inner);
        });
    });
    CHECK(done.size() == 2000);
    // An earlier test may have made the pool as large as it gets.
    CHECK(threads <= std::max(8U, std::thread::hardware_concurrency()));
}

TEST_CASE("work that a helper shares gets a second thread, though the pool has no other", "[model][threads]")
{
    const TwoThreads pool;
    std::latch together(2);
    // Under MinGW a detached thread may have the id of another, so each is known by a variable of its own.
    std::array<const int*, 2> threads{};
    runOnHelper([&] {
        forEachInParallel(2, [&](std::size_t index) {
            together.arrive_and_wait();
            thread_local const int own = static_cast<int>(index);
            threads.at(index) = &own;
        });
    });
    CHECK(threads[0] != threads[1]);
}

TEST_CASE("the owner gets the exception of a helper that was cancelled", "[model][threads]")
{
    const TwoThreads pool;
    Progress progress;
    const auto work = [&] { progress.stopIfCancelled(); };
    CHECK_NOTHROW(runOnHelper(work));
    progress.cancel();
    CHECK_THROWS_AS(runOnHelper(work), Cancelled);
}

} // namespace npuscope::test
