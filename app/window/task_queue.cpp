#include "window/task_queue.h"

namespace npuscope {

TaskQueue::TaskQueue()
{
    m_ticks.setInterval(50);
    connect(&m_ticks, &QTimer::timeout, this, &TaskQueue::progressed);
}

void TaskQueue::add(const Message& title, Work work)
{
    m_waiting.emplace_back(title, std::move(work));
    if (!busy())
        startNext();
}

void TaskQueue::addFirst(const Message& title, Work work)
{
    m_waiting.emplace_front(title, std::move(work));
    if (!busy())
        startNext();
}

void TaskQueue::cancel()
{
    if (!busy())
        return;
    m_job.cancel();
    m_waiting.clear();
    startNext();
}

void TaskQueue::conclude(const Conclusion& conclusion)
{
    conclusion();
    // The conclusion may have added a task, which has then started.
    if (!busy())
        startNext();
}

void TaskQueue::startNext()
{
    if (m_waiting.empty()) {
        m_ticks.stop();
        emit finished();
        return;
    }
    m_title = m_waiting.front().first;
    m_job.start(std::move(m_waiting.front().second));
    m_waiting.pop_front();
    m_ticks.start();
    emit progressed();
}

} // namespace npuscope
