#include "state/rank_reader.h"

#include "job/run.h"

namespace npuscope {

void RankReader::request(const RunPtr& run, std::size_t index, std::function<void(const ViewPtr&)> done,
                         Lanes lanes)
{
    if (m_job.pending())
        emit reading({});
    m_job.cancel();
    const ViewPtr ready = run ? m_access.viewIfReady(*run, index) : nullptr;
    if (!run || (ready && (lanes == Lanes::MayFollow || ready->hasLanes()))) {
        done(ready);
        return;
    }
    m_done = std::move(done);
    emit reading(Message("task.reading",
                         run->ranks.size() > 1 ? placeOf(run->ranks[index]->device) : asText(run->name)));
    m_job.start([read = m_access.view, run, index](Progress& progress) { return read(*run, index, progress); });
}

void RankReader::finish(const ViewPtr& view)
{
    const auto done = std::exchange(m_done, {});
    emit reading({});
    if (view)
        done(view);
    else
        emit failed();
}

} // namespace npuscope
