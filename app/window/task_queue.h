#pragma once

#include "base/message.h"
#include "state/job.h"

#include <QObject>
#include <QTimer>
#include <deque>

namespace npuscope {

/// Long work with progress and cancel, such as reading and saving. One at a time, off the UI thread.
class TaskQueue : public QObject {
    Q_OBJECT

public:
    /// What is to be done on the UI thread once the work is done.
    using Conclusion = std::function<void()>;
    /// What it throws goes to `JobFailures`.
    using Work = std::function<Conclusion(Progress&)>;

    TaskQueue();

    void add(const Message& title, Work work);
    /// Adds work that goes before all that is waiting.
    void addFirst(const Message& title, Work work);
    /// Stops what is running and drops what is waiting.
    void cancel();
    bool busy() const { return m_job.pending(); }
    const Message& title() const { return m_title; }
    double fraction() const { return m_job.fraction(); }

signals:
    /// When a task starts, and then many times a second.
    void progressed();
    void failed();
    /// Nothing is left to do.
    void finished();

private:
    void conclude(const Conclusion& conclusion);
    void startNext();

    std::deque<std::pair<Message, Work>> m_waiting;
    Message m_title;
    QTimer m_ticks;
    Job<Conclusion> m_job{[this](const Conclusion& conclusion) { conclude(conclusion); },
                          [this] { conclude([this] { emit failed(); }); }};
};

} // namespace npuscope
