#pragma once

#include "state/job.h"
#include "state/run_access.h"
#include "timeline/device_view.h"

#include <QObject>

namespace npuscope {

/// Hands over the view of a rank: at once if it is in memory, else once it is read. The latest request wins.
class RankReader : public QObject {
    Q_OBJECT

public:
    /// Whether a view that is in memory is handed over before its lanes are built.
    enum class Lanes : std::uint8_t { Needed, MayFollow };

    explicit RankReader(RunAccess access) : m_access(std::move(access)) {}

    /// With no run, `done` gets null at once. It is not called if the reading fails.
    void request(const RunPtr& run, std::size_t index, std::function<void(const ViewPtr&)> done,
                 Lanes lanes = Lanes::Needed);
    bool isReading() const { return m_job.pending(); }

signals:
    /// The message is empty once the reading is done.
    void reading(const npuscope::Message& what);
    void failed();

private:
    void finish(const ViewPtr& view);

    RunAccess m_access;
    std::function<void(const ViewPtr&)> m_done;
    Job<ViewPtr> m_job{[this](const ViewPtr& view) { finish(view); }, [this] { finish(nullptr); }};
};

} // namespace npuscope
