#include "attached/log_messages.h"
#include "attached/log_panel.h"
#include "logs/attach.h"
#include "style/text.h"
#include "window/main_window.h"
#include "window/page_stack.h"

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
    connect(m_pages->findChild<LogPanel*>(), &LogPanel::optionsEdited, this, [this](const RunOptions& options) {
        QTimer::singleShot(0, this, [this, options, edited = m_focus.run()] {
            Run changed = edited->run;
            changed.options = options;
            replaceRun(edited, std::move(changed));
        });
    });
    auto* messages = m_pages->findChild<LogMessages*>();
    connect(messages, &LogMessages::linesRequested, this,
            [messages](const std::string& path, std::uint64_t offset, std::uint64_t line) {
                try {
                    messages->setLines(linesAround(path, offset, line, 2), line);
                } catch (const InputError& error) {
                    messages->setLines({{line, error.what()}}, line);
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
    m_dropTarget = replaceRun(m_dropTarget, std::move(changed));
    return m_dropTarget != nullptr;
}

RunPtr MainWindow::replaceRun(const RunPtr& old, Run changed)
{
    const auto place = std::ranges::find(m_runs, old);
    if (place == m_runs.end())
        return nullptr;
    auto open = std::make_shared<OpenRun>(*old);
    if (changed.devices().empty())
        open->views = buildViews(changed);
    open->run = std::move(changed);
    m_sources[open.get()] = m_sources[old.get()];
    m_sources.erase(old.get());
    *place = open;
    showRuns(m_focus.run() == old ? open : m_focus.run());
    return open;
}

} // namespace npuscope
