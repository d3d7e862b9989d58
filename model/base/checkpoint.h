#pragma once

#include <functional>
#include <utility>

namespace npuscope {

/// While it lives, long loops on its thread call `check` now and then, which may throw to cancel them.
class Checkpoint {
public:
    explicit Checkpoint(std::function<void()> check)
        : m_check(std::move(check)), m_outer(std::exchange(current(), this))
    {
    }
    Checkpoint(const Checkpoint&) = delete;
    Checkpoint& operator=(const Checkpoint&) = delete;
    ~Checkpoint() { current() = m_outer; }

    /// Checks at every 65,536th `count`.
    static void pass(std::size_t count = 0)
    {
        if (count % 65'536 == 0 && current())
            current()->m_check();
    }

private:
    static const Checkpoint*& current()
    {
        thread_local const Checkpoint* innermost = nullptr;
        return innermost;
    }

    std::function<void()> m_check;
    const Checkpoint* m_outer;
};

} // namespace npuscope
