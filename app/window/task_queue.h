#pragma once

#include "base/progress.h"
#include "state/job.h"

#include <QTimer>

#include <deque>

namespace npuscope {

/// Long work with progress and cancel, such as reading and saving. One at a time, off the UI thread.
class TaskQueue : public QObject {
    Q_OBJECT

public:
    /// Returns what is then to be done on the UI thread. What it throws is reported.
    using Work = std::function<std::function<void()>(Progress&)>;

    TaskQueue();
    ~TaskQueue() override;

    void add(const QString& title, Work work);
    /// Stops what is running and drops what is waiting.
    void cancel();
    bool busy() const { return m_job.pending(); }

signals:
    void progressed(const QString& title, double fraction);
    void failed(const QString& message);
    void finished();

private:
    void startNext();

    std::deque<std::pair<QString, Work>> m_waiting;
    QString m_title;
    std::shared_ptr<Progress> m_progress = std::make_shared<Progress>();
    QTimer m_ticks;
    Job<std::function<void()>> m_job;
};

} // namespace npuscope
