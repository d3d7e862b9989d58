#pragma once

#include "state/focus.h"
#include "state/job.h"

namespace npuscope {

/// A job about the device in focus. Its result is dropped if the focus moves to another.
template <class Result>
class ViewJob : public Job<Result> {
public:
    ViewJob(Focus& focus, std::function<void(Result)> done) : Job<Result>(std::move(done))
    {
        QObject::connect(&focus, &Focus::leavingView, &m_context, [this] { this->cancel(); });
    }

private:
    QObject m_context;
};

} // namespace npuscope
