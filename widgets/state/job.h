#pragma once

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <functional>
#include <stop_token>

namespace npuscope {

/// How many jobs have not handed over their result yet. For the UI thread.
int& pendingJobs();
/// Runs the event loop until none is left; for screenshots and tests.
void finishPendingJobs();

/// Work off the UI thread, of which only the newest result is wanted. The work must capture values, never
/// its widget, since it may outlive it.
template <class Result>
class Job {
public:
    explicit Job(std::function<void(Result)> done)
    {
        QObject::connect(&m_watcher, &QFutureWatcherBase::finished, &m_watcher, [this, done = std::move(done)] {
            if (settle())
                done(std::move(*m_watcher.result()));
        });
    }
    ~Job() { cancel(); }

    void start(std::function<Result(const std::stop_token&)> work)
    {
        cancel();
        m_stop = {};
        m_pending = true;
        ++pendingJobs();
        m_watcher.setFuture(QtConcurrent::run([work = std::move(work), stop = m_stop.get_token()] {
            return std::make_shared<Result>(work(stop));
        }));
    }

    void cancel()
    {
        m_stop.request_stop();
        settle();
    }

    bool pending() const { return m_pending; }

private:
    /// Whether a result was still awaited.
    bool settle()
    {
        pendingJobs() -= m_pending ? 1 : 0;
        return std::exchange(m_pending, false);
    }

    QFutureWatcher<std::shared_ptr<Result>> m_watcher;
    std::stop_source m_stop;
    bool m_pending = false;
};

} // namespace npuscope
