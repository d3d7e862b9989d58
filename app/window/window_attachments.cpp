#include "attached/log_messages.h"
#include "io/byte_source.h"
#include "logs/attach.h"
#include "pages/compare_page.h"
#include "pages/steps_page.h"
#include "present/wording.h"
#include "style/text.h"
#include "window/main_window.h"

namespace npuscope {
namespace {

template <class File>
void addByPath(std::vector<File>& files, const std::vector<File>& added)
{
    for (const File& file : added) {
        std::erase_if(files, [&](const File& held) { return held->path == file->path; });
        files.push_back(file);
    }
}

} // namespace

void MainWindow::connectAttachments()
{
    // Queued, as the change rebuilds the panel that reports it.
    connect(m_pages->findChild<StepsPage*>(), &StepsPage::optionsEdited, this,
            [this](const RunOptions& options) {
                QTimer::singleShot(0, this,
                                   [this, options, edited = m_focus.run()] { applyOptions(edited, options); });
            });
    auto* messages = m_pages->findChild<LogMessages*>();
    connect(messages, &LogMessages::linesRequested, this,
            [messages](const std::string& path, std::uint64_t offset, std::uint64_t line) {
                try {
                    messages->setLines(linesAround(path, offset, line, 2), line);
                } catch (const InputError& error) {
                    messages->setLines({{line, describeError(error)}}, line);
                }
            });
}

bool MainWindow::attachDropped(const RunPtr& dropped, const RunSource& source)
{
    const Attachments& added = dropped->run.attachments;
    // A log that is dropped on a log is another run, to compare with.
    if (!m_dropTarget || !holdsOnlyAttachments(source) ||
        (m_dropTarget->run.devices().empty() && !added.logs.empty()))
        return false;
    Run changed = m_dropTarget->run;
    Attachments& held = changed.attachments;
    addByPath(held.logs, added.logs);
    addByPath(held.monitors, added.monitors);
    if (added.side.switches)
        held.side.switches = added.side.switches;
    if (added.side.fusion)
        held.side.fusion = added.side.fusion;
    if (added.side.hostNodes) {
        held.side.hostNodes = added.side.hostNodes;
        held.side.hostNodesPath = added.side.hostNodesPath;
    }
    held.problems.insert(held.problems.end(), added.problems.begin(), added.problems.end());
    held.notes.insert(held.notes.end(), added.notes.begin(), added.notes.end());
    changed.unpacked.insert(changed.unpacked.end(), dropped->run.unpacked.begin(), dropped->run.unpacked.end());
    std::ranges::copy(source.attachments, std::back_inserter(m_sources[m_dropTarget.get()].chosen));
    m_dropTarget = replaceRun(m_dropTarget, std::move(changed));
    return m_dropTarget != nullptr;
}

void MainWindow::applyOptions(const RunPtr& run, const RunOptions& options)
{
    Run changed = run->run;
    const RunOptions before = std::exchange(changed.options, options);
    if (options.stepPattern == before.stepPattern && options.stepRange == before.stepRange) {
        replaceRun(run, std::move(changed));
        return;
    }
    m_reading.add(
        tr("Reading %1…").arg(qt(run->run.name)), [=, this, source = m_sources[run.get()]](Progress& progress) {
            Run read = options.stepRange == before.stepRange
                           ? changed
                           : readRun(source, progress, options, OtherRanks::Outlined);
            for (const auto& log : options.stepPattern == before.stepPattern ? decltype(read.attachments.logs)()
                                                                             : read.attachments.logs)
                attachFiles(read, log->path, progress);
            return [this, run, ready = prepareRun(std::move(read), source, {}, run)] {
                m_banner->hide();
                replaceRun(run, ready);
            };
        });
}

void MainWindow::readOtherRanks(const RunPtr& run)
{
    if (run->run.unreadRanks == 0)
        return;
    m_reading.add(tr("Reading the other ranks of %1").arg(qt(run->run.name)),
                  [this, run, source = m_sources[run.get()]](Progress& progress) {
                      Run read = run->run;
                      for (const CaptureSource& capture : std::span(source.captures).last(read.unreadRanks))
                          progress.expect(sizeOf(capture.files));
                      outlineUnreadRanks(read, source, progress);
                      return [this, ready = prepareRun(std::move(read), source, {}, run)] {
                          // The user may have attached files or changed options meanwhile.
                          const auto now =
                              std::ranges::find(m_runs, ready->run.captures.front(),
                                                [](const RunPtr& open) { return open->run.captures.front(); });
                          if (now == m_runs.end())
                              return;
                          auto merged = std::make_shared<OpenRun>(*ready);
                          merged->run.attachments = (*now)->run.attachments;
                          merged->run.options = (*now)->run.options;
                          replaceRun(RunPtr(*now), merged);
                      };
                  });
}

RunPtr MainWindow::replaceRun(const RunPtr& old, Run changed)
{
    const auto source = m_sources.find(old.get());
    return replaceRun(
        old, prepareRun(std::move(changed), source == m_sources.end() ? RunSource() : source->second, {}, old));
}

RunPtr MainWindow::replaceRun(const RunPtr& old, const RunPtr& changed)
{
    const auto place = std::ranges::find(m_runs, old);
    if (place == m_runs.end())
        return nullptr;
    m_sources[changed.get()] = m_sources[old.get()];
    m_sources.erase(old.get());
    std::ranges::replace(m_batch, old, changed);
    *place = changed;
    if (m_focus.run() == old)
        m_focus.replaceRun(changed);
    ComparePage& page = m_pages->comparePage();
    const std::array sides{page.runOf(0) == old ? changed : page.runOf(0),
                           page.runOf(1) == old ? changed : page.runOf(1)};
    showRuns(m_focus.run());
    if (sides[0] && sides[1] && (page.runOf(0) != sides[0] || page.runOf(1) != sides[1]))
        page.compare(sides[0], sides[1]);
    return changed;
}

} // namespace npuscope
