#include "window/run_loader.h"

#include "style/text.h"

namespace npuscope {

RunPtr prepareRun(Run run, const RunSource& source, std::chrono::steady_clock::time_point started,
                  const RunPtr& before)
{
    auto open = std::make_shared<OpenRun>();
    open->views = buildViews(run, before ? std::span(before->views) : std::span<const ViewPtr>());
    open->readWhole = [source, options = run.options](const DeviceView& outline, Progress& progress) {
        const Run rank{.captures = {wholeCapture(outline.capture, source, progress, options)}};
        const std::vector<ViewPtr> views = buildViews(rank);
        return *std::ranges::find(
            views,
            &rank.captures.front()->devices[outline.figures->device.device - outline.capture->devices.data()],
            [](const ViewPtr& view) { return view->figures->device.device; });
    };
    open->run = std::move(run);
    open->secondsToOpen =
        before ? before->secondsToOpen
               : std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return open;
}

void RunLoader::open(const Path& path)
{
    open(RunSource{nameOf(path.has_filename() ? path : path.parent_path()), path});
}

/// One with no captures is a path still to be searched.
void RunLoader::open(RunSource source)
{
    const QString title = tr("Opening %1").arg(qt(source.name));
    add(title, [this, source = std::move(source)](Progress& progress) -> std::function<void()> {
        const auto started = std::chrono::steady_clock::now();
        try {
            const std::vector<RunSource> found =
                source.captures.empty() ? findRuns(source.path, progress) : std::vector{source};
            if (found.size() != 1)
                return [this, found] { emit severalFound(found); };
            const RunPtr run =
                prepareRun(readRun(found.front(), progress, {}, OtherRanks::Unread), found.front(), started);
            return [this, run, found] { emit opened(run, found.front()); };
        } catch (const std::bad_alloc&) {
            throw InputError("error.out-of-memory", source.path);
        }
    });
}

} // namespace npuscope
