#include "window/task_queue.h"

#include "present/wording.h"
#include "style/text.h"

namespace npuscope {

TaskQueue::TaskQueue()
    : m_job([this](const std::function<void()>& conclude) {
          conclude();
          if (!m_job.pending())
              startNext();
      })
{
    m_ticks.setInterval(50);
    connect(&m_ticks, &QTimer::timeout, this, [this] { emit progressed(m_title, m_progress->fraction()); });
}

TaskQueue::~TaskQueue()
{
    m_progress->cancel();
}

void TaskQueue::add(const QString& title, Work work)
{
    m_waiting.emplace_back(title, std::move(work));
    if (!m_job.pending())
        startNext();
}

void TaskQueue::cancel()
{
    if (!busy())
        return;
    m_progress->cancel();
    m_job.cancel();
    m_waiting.clear();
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
    m_progress = std::make_shared<Progress>();
    // `this` is only handed back: a result is dropped once the queue is gone.
    m_job.start([this, work = std::move(m_waiting.front().second),
                 progress = m_progress](Progress&) -> std::function<void()> {
        try {
            return work(*progress);
        } catch (const std::exception& error) {
            return [this, message = describeError(error)] { emit failed(qt(message)); };
        }
    });
    m_waiting.pop_front();
    m_ticks.start();
    emit progressed(m_title, 0);
}

} // namespace npuscope
