#pragma once

#include "base/message.h"
#include "base/progress.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <functional>

namespace npuscope {

/// How many jobs have not handed over their result yet. For the UI thread.
int& pendingJobs();
/// Runs the event loop until none is left; for screenshots and tests.
void finishPendingJobs();

/// Tells the window of what went wrong in any job.
class JobFailures : public QObject {
    Q_OBJECT

public:
    static JobFailures& instance();

signals:
    void failed(const std::exception_ptr& error);
    /// A job has something to tell, and goes on.
    void remarked(const npuscope::Message& said);
};

/// Work off the UI thread, of which only the newest result is wanted. The work must capture values, never its
/// widget, since it may outlive it.
template <class Result>
class Job {
public:
    /// What the work throws goes to `JobFailures`, and `failed` is called in place of `done`.
    explicit Job(std::function<void(Result)> done, std::function<void()> failed = {})
    {
        QObject::connect(&m_watcher, &QFutureWatcherBase::finished, &m_watcher,
                         [this, done = std::move(done), failed = std::move(failed)] {
                             if (!settle())
                                 return;
                             const std::shared_ptr<Outcome> outcome = m_watcher.result();
                             if (outcome->result) {
                                 done(std::move(*outcome->result));
                                 return;
                             }
                             emit JobFailures::instance().failed(outcome -> error);
                             if (failed)
                                 failed();
                         });
    }
    ~Job() { cancel(); }

    void start(std::function<Result(Progress&)> work)
    {
        cancel();
        m_progress = std::make_shared<Progress>();
        m_pending = true;
        ++pendingJobs();
        m_watcher.setFuture(QtConcurrent::run([work = std::move(work), progress = m_progress] {
            auto outcome = std::make_shared<Outcome>();
            try {
                // Work that was overtaken while it waited for a thread is not started.
                progress->stopIfCancelled();
                outcome->result = work(*progress);
            } catch (...) {
                outcome->error = std::current_exception();
            }
            return outcome;
        }));
    }
    void cancel()
    {
        m_progress->cancel();
        settle();
    }
    bool pending() const { return m_pending; }
    double fraction() const { return m_progress->fraction(); }

private:
    struct Outcome {
        std::optional<Result> result;
        std::exception_ptr error;
    };

    /// Whether a result was still awaited.
    bool settle()
    {
        pendingJobs() -= m_pending ? 1 : 0;
        return std::exchange(m_pending, false);
    }

    QFutureWatcher<std::shared_ptr<Outcome>> m_watcher;
    std::shared_ptr<Progress> m_progress = std::make_shared<Progress>();
    bool m_pending = false;
};

} // namespace npuscope
