#include "window/run_loader.h"

#include "style/text.h"

namespace npuscope {

RunPtr prepareRun(Run run, std::chrono::steady_clock::time_point started)
{
    auto open = std::make_shared<OpenRun>();
    open->views = buildViews(run);
    open->run = std::move(run);
    open->secondsToOpen = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return open;
}

RunLoader::RunLoader()
{
    m_ticks.setInterval(50);
    connect(&m_ticks, &QTimer::timeout, this, [this] { emit progressed(m_name, m_progress->fraction()); });
}

RunLoader::~RunLoader()
{
    if (m_progress)
        m_progress->cancel();
}

void RunLoader::open(const Path& path)
{
    open(RunSource{nameOf(path.has_filename() ? path : path.parent_path()), path});
}

void RunLoader::open(RunSource source)
{
    m_waiting.push_back(std::move(source));
    if (!busy())
        startNext();
}

void RunLoader::cancel()
{
    if (!busy())
        return;
    m_progress->cancel();
    m_job.cancel();
    m_waiting.clear();
    startNext();
}

RunLoader::Outcome RunLoader::load(const RunSource& source, Progress& progress)
{
    const auto started = std::chrono::steady_clock::now();
    Outcome outcome;
    try {
        outcome.found = source.captures.empty() ? findRuns(source.path, progress) : std::vector{source};
        if (outcome.found.size() == 1)
            outcome.run = prepareRun(readRun(outcome.found.front(), progress), started);
    } catch (const std::bad_alloc&) {
        outcome.error = word("error.out-of-memory", source.path.string());
    } catch (const std::exception& error) {
        outcome.error = error.what();
    }
    return outcome;
}

void RunLoader::startNext()
{
    if (m_waiting.empty()) {
        m_ticks.stop();
        emit finished();
        return;
    }
    m_name = qt(m_waiting.front().name);
    m_progress = std::make_shared<Progress>();
    m_job.start([source = std::move(m_waiting.front()), progress = m_progress](const std::stop_token&) {
        return load(source, *progress);
    });
    m_waiting.pop_front();
    m_ticks.start();
    emit progressed(m_name, 0);
}

void RunLoader::finishOne(const Outcome& outcome)
{
    if (!outcome.error.empty())
        emit failed(qt(outcome.error));
    else if (outcome.run)
        emit opened(outcome.run, outcome.found.front());
    else
        emit severalFound(outcome.found);
    if (!busy())
        startNext();
}

} // namespace npuscope
