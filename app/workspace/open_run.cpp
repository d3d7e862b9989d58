#include "workspace/open_run.h"

#include "job/job_identity.h"
#include "logs/log_device.h"

namespace npuscope {

namespace {

/// A guess, which is never zero. Some ranks of a job may have been compressed, and others not.
double unpackedBytesOf(const CaptureSource& capture)
{
    constexpr double usualCompression = 20;
    const auto isCompressed = [](const Path& file) {
        return file.extension() == ".gz" || file.extension() == ".zst";
    };
    const auto bytes = static_cast<double>(capture.bytes() + 1);
    return std::ranges::any_of(capture.files, isCompressed) ? bytes * usualCompression : bytes;
}

} // namespace

RunPtr OpenRun::snapshot()
{
    const std::scoped_lock lock(m_mutex);
    if (m_snapshot)
        return m_snapshot;
    const auto run = std::make_shared<Run>(m_basics);
    for (std::size_t index = 0; index < m_captures.size(); ++index) {
        const CaptureState& state = m_captures[index];
        if (state.summary)
            run->captures.push_back(state.summary);
        else if (state.failure)
            run->failures.push_back(*state.failure);
        else
            run->unreadRanks.push_back(source.captures[index].rank);
        run->digestedCaptures += state.isDigest ? 1 : 0;
        run->ranks.insert(run->ranks.end(), state.ranks.begin(), state.ranks.end());
    }
    // The captures of one saved run were checked before it was saved.
    if (source.captures.front().path != source.captures.back().path)
        keepOneJob(*run, [this](const CaptureSummary& capture) {
            return source.captures[capture.index].path.string();
        });
    run->sortRanks();
    m_snapshot = run;
    return run;
}

Run OpenRun::basics() const
{
    const std::scoped_lock lock(m_mutex);
    return m_basics;
}

void OpenRun::setBasics(Run changed, const std::optional<std::pair<std::size_t, WholePtr>>& first)
{
    CaptureState read = first ? stateOf(first->first, *first->second) : CaptureState();
    const std::scoped_lock lock(m_mutex);
    if (first) {
        m_captures.assign(m_captures.size(), {});
        m_captures[first->first] = std::move(read);
    }
    m_basics = std::move(changed);
    m_snapshot = nullptr;
}

Mounts OpenRun::mounts() const
{
    const std::scoped_lock lock(m_mutex);
    return m_mounts;
}

void OpenRun::addMounts(const Mounts& added)
{
    const std::scoped_lock lock(m_mutex);
    m_mounts.add(added);
}

bool OpenRun::isUnread(std::size_t capture) const
{
    const std::scoped_lock lock(m_mutex);
    return !m_captures[capture].summary && !m_captures[capture].failure;
}

bool OpenRun::isDigested(std::size_t capture) const
{
    const std::scoped_lock lock(m_mutex);
    return m_captures[capture].isDigest;
}

void OpenRun::setDigested(std::size_t capture, const WholeCapture& digest, Checks checks)
{
    CaptureState read = stateOf(capture, digest);
    read.checks = std::move(checks);
    read.isDigest = true;
    const std::scoped_lock lock(m_mutex);
    if (m_basics.options.reading != ReadChoice() || m_captures[capture].summary)
        return;
    m_captures[capture] = std::move(read);
    m_snapshot = nullptr;
}

OpenRun::CaptureState OpenRun::stateOf(std::size_t capture, const WholeCapture& whole)
{
    CaptureState state{summariseCapture(whole.capture(), capture)};
    for (const FiguresPtr& figures : whole.devices())
        state.ranks.push_back(summariseRank(*figures, {capture, state.ranks.size()}));
    return state;
}

void OpenRun::setRead(std::size_t capture, const WholeCapture& whole, const ReadChoice& reading)
{
    CaptureState read = stateOf(capture, whole);
    const double perByte = static_cast<double>(whole.bytes()) / unpackedBytesOf(source.captures[capture]);
    const std::scoped_lock lock(m_mutex);
    m_memoryPerByte = std::max(m_memoryPerByte, perByte);
    if (reading != m_basics.options.reading || (m_captures[capture].summary && !m_captures[capture].isDigest))
        return;
    m_captures[capture] = std::move(read);
    m_snapshot = nullptr;
}

void OpenRun::setChecks(std::size_t capture, Checks checks, const ReadChoice& reading)
{
    const std::scoped_lock lock(m_mutex);
    if (reading == m_basics.options.reading)
        m_captures[capture].checks = std::move(checks);
}

void OpenRun::setFailed(std::size_t capture, const InputError& error)
{
    const std::scoped_lock lock(m_mutex);
    // A digest must not pass for a rank that was asked for whole.
    if (m_captures[capture].isDigest)
        m_captures[capture] = {};
    m_captures[capture].failure = Problem{.kind = ProblemKind::Unreadable,
                                          .file = source.captures[capture].path.string(),
                                          .detail = error.message};
    m_snapshot = nullptr;
}

double OpenRun::expectedMemoryOf(std::size_t capture) const
{
    const double bytes = unpackedBytesOf(source.captures[capture]);
    const std::scoped_lock lock(m_mutex);
    return bytes * m_memoryPerByte;
}

OpenRun::Checks OpenRun::checksOf(std::size_t capture) const
{
    const std::scoped_lock lock(m_mutex);
    return m_captures[capture].checks;
}

bool OpenRun::isAsSummarised(std::size_t capture, const WholeCapture& whole) const
{
    const std::scoped_lock lock(m_mutex);
    const CaptureState& state = m_captures[capture];
    return !state.summary || state.isDigest ||
           std::ranges::equal(state.ranks, whole.devices(), {}, &RankSummary::total, &DeviceFigures::total);
}

WholePtr OpenRun::logDevice(const Run& run, bool build)
{
    std::unique_lock lock(m_mutex);
    if (m_logDevice.first == run.logFigures)
        return m_logDevice.second;
    if (!build)
        return nullptr;
    lock.unlock();
    const auto whole = std::make_shared<const WholeCapture>(figuresOfLog(*run.logFigures));
    lock.lock();
    m_logDevice = {run.logFigures, whole};
    return whole;
}

Diagnosis OpenRun::diagnosisOf(const Run& run, const std::function<Diagnosis()>& make)
{
    const RunPtr latest = snapshot();
    if (latest.get() != &run)
        return make();
    const std::scoped_lock lock(m_diagnosing);
    if (m_diagnosis.first != latest)
        m_diagnosis = {latest, make()};
    return m_diagnosis.second;
}

} // namespace npuscope
