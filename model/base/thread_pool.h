#pragma once

#include <exception>
#include <functional>

namespace npuscope {

/// A function that the idle threads of the process's one pool may run while this object lives.
///
/// No helper is promised, so the owner must be able to do all of the work itself. Nobody ever waits for work
/// that has not started, which is why nested calls cannot deadlock.
/// Work that is shared from within other shared work must end before that does.
class SharedWork {
public:
    /// Up to `helpers` threads each call `work` once.
    SharedWork(unsigned helpers, std::function<void()> work);
    SharedWork(const SharedWork&) = delete;
    SharedWork& operator=(const SharedWork&) = delete;
    /// Waits as `finish` does, but drops a helper's exception.
    ~SharedWork();

    /// Lets no more helpers start, waits for those that did, and rethrows the first exception of one. Returns
    /// whether any ran.
    bool finish();

private:
    friend class ThreadPool;

    const std::function<void()> m_work;
    /// The shared work that the owner's thread is helping with, if any.
    const SharedWork* const m_parent;

    // The pool's mutex guards the members below.
    unsigned m_wanted;
    unsigned m_running = 0;
    bool m_wasHelped = false;
    std::exception_ptr m_failure;
};

} // namespace npuscope
