#include "ascend/prof/prof_importer.h"
#include "ascend/common/device_info.h"
#include "ascend/common/vocabulary.h"
#include "ascend/job/job_marks.h"
#include "ascend/job/job_task_log.h"
#include "ascend/prof/prof_task_log.h"
#include "io/importer.h"

#include <utility>

namespace npuscope {
namespace {

class ProfReader {
public:
    ProfReader(const Path& prof, CaptureBuilder& builder, Progress& progress)
        : m_prof(prof), m_builder(builder), m_progress(progress), m_host(prof, builder, progress)
    {
    }

    void readDevice(const Path& folder, int id)
    {
        const std::string suffix = "." + std::to_string(id);
        const DeviceInfo info = readDeviceInfo(folder, id);
        const std::vector<JobFolder> older = findJobStreams(listFolder(folder));
        const JobFolder job = older.empty() ? JobFolder{folder, id} : older.front();
        const bool hasOlderLog = !job.ofKind(StreamKind::TaskLog).empty();
        if (!info.ticksPerSecond)
            m_builder.note(Message("note.prof-clock-assumed", id, hasOlderLog ? "100" : "50"));
        const AnchoredClock clock{
            TickClock(info.ticksPerSecond.value_or(hasOlderLog ? 100'000'000 : 50'000'000)),
            loggedNumber(folder / ("dev_start.log" + suffix), "cntvct").value_or(0),
            timeOfDayAt(folder / ("host_start.log" + suffix), folder / ("start_info" + suffix))};
        // Marks and older logs count from tick zero.
        const Nanos shift = clock.anchorTime - clock.ticks.nanos(clock.anchorTick).value_or(0);
        const auto fits = [&](Nanos time) { return time + shift <= latestTime; };

        Device device{{.id = id, .rank = info.rank, .name = info.name, .chip = info.chip}};
        const CoreCounters counters(job, m_builder, m_progress);
        readTaskLog(job, clock.ticks, m_builder, m_progress, [&](const TaskRun& run) {
            if (fits(run.range.start))
                addTask(device, {run.key, run.run, run.range.shifted(shift), counters.of(run.key, run.run)});
        });
        for (const LoggedTask& task :
             readStarsLog(folder, m_host.hasExpandedStreams(), clock, m_builder, m_progress))
            addTask(device, task);
        if (!hasOlderLog && findProfStreams(listFolder(folder / "data"), "stars_soc.data").empty())
            m_builder.report({.kind = ProblemKind::MissingStream,
                              .file = folder.string(),
                              .detail = Message("stream.stars-log")});
        if (sizeOf(std::array{folder / ("end_info" + suffix)}) == 0)
            m_builder.report({.kind = ProblemKind::MissingStream,
                              .file = folder.string(),
                              .detail = Message("stream.end-info")});

        for (Step step : readJobMarks(job, clock.ticks, m_builder, m_progress).steps) {
            if (fits(*step.start)) {
                *step.start += shift;
                device.steps.push_back(step);
            }
        }
        device.ops.sortByStart();
        coverStepsWithOps(device);
        for (auto& [stream, slices] : std::exchange(m_otherTasks, {}))
            m_builder.capture().tracks.push_back(
                {laneName(LaneKind::TaskLog), laneName(LaneKind::Stream, stream), id, std::move(slices)});
        if (!device.ops.empty() || !device.steps.empty())
            m_builder.device(id, Vendor::Ascend) = std::move(device);
    }

    void nameWhatIsLeftOut()
    {
        const Folder host = listFolder(m_prof / "host" / "data");
        const bool hasCollectives = !findProfStreams(host, ".hccl_").empty();
        m_builder.capture().omitsOps = hasCollectives || m_hasFusedGraphs;
        if (m_builder.capture().omitsOps)
            m_builder.note(Message(hasCollectives ? "note.collectives-not-read" : "note.fused-graphs-not-read",
                                   m_prof.string()));
        if (!findProfStreams(host, "memory").empty() ||
            !listFolder(m_prof.parent_path() / "FRAMEWORK").files.empty())
            m_builder.note(Message("note.samples-not-read", m_prof.string()));
        if (m_uncounted > 0)
            m_builder.note(countedMessage("note.uncounted-tasks", m_uncounted));
    }

private:
    void addTask(Device& device, const LoggedTask& logged)
    {
        StringPool& strings = m_builder.strings();
        const std::optional<QueuedTask> queued = m_host.task(device.id, logged.key, logged.run);
        if (!queued || queued->op.name == StringId::None) {
            ++m_uncounted;
            const StringId kind = queued ? queued->kind : StringId::None;
            m_hasFusedGraphs = m_hasFusedGraphs || strings[kind] == "FFTS_PLUS";
            m_otherTasks[logged.key.stream].append(
                logged.range.start, logged.range.length(),
                kind != StringId::None ? kind : strings.intern("Task " + std::to_string(logged.key.task)));
            return;
        }
        Op op = queued->op;
        op.start = logged.range.start;
        op.duration = logged.range.length();
        op.stream = m_builder.streamName(logged.key.stream);
        op.pipes = logged.pipes;
        if (op.type == StringId::None) {
            op.type = strings.intern(typeFromName(strings[op.name]));
            m_builder.note(Message("note.no-node-records"));
        }
        if (carriesCollective(strings[op.name]))
            op.unit = Unit::Communication;
        device.ops.launch.set(device.ops.append(op), queued->launch);
    }

    const Path& m_prof;
    CaptureBuilder& m_builder;
    Progress& m_progress;
    ProfHost m_host;
    std::map<std::uint16_t, SliceTable> m_otherTasks;
    std::int64_t m_uncounted = 0;
    bool m_hasFusedGraphs = false;
};

NewCapture readRawProf(const Path& prof, const std::map<int, Path>& devices, Progress& progress)
{
    if (devices.empty())
        throw InputError("error.no-device-folder", prof);
    for (const auto& [id, folder] : devices) {
        const std::optional<int> platform = readDeviceInfo(folder, id).platform;
        if (platform > 5 && platform != 7 && platform != 8 && platform != 11)
            throw InputError("error.raw-platform", prof, *platform);
    }
    CaptureBuilder builder("ascend-prof", prof.string());
    ProfReader reader(prof, builder, progress);
    for (const auto& [id, folder] : devices)
        reader.readDevice(folder, id);
    reader.nameWhatIsLeftOut();
    return std::move(builder).finish();
}

std::optional<CaptureSource> claimRawProf(const Folder& folder)
{
    if (!isRawProf(folder.path))
        return std::nullopt;
    CaptureSource source{
        .path = folder.path, .family = "ascend", .files = listFolder(folder.path / "host" / "data").files};
    std::map<int, Path> devices;
    for (const Path& child : folder.folders) {
        if (const std::optional<int> id = deviceOfFolder(child)) {
            devices[*id] = child;
            std::ranges::copy(listFolder(child / "data").files, std::back_inserter(source.files));
        }
    }
    if (nameOf(folder.path.parent_path()).ends_with("_ascend_pt") ||
        nameOf(folder.path.parent_path()).ends_with("_ascend_ms"))
        source.rank = ProfilerInfo(listFolder(folder.path.parent_path())).rank;
    if (!source.rank && !devices.empty())
        source.rank = readDeviceInfo(devices.begin()->second, devices.begin()->first).rank;
    source.read = [path = folder.path, devices, rank = source.rank](Progress& progress) {
        NewCapture capture = readRawProf(path, devices, progress);
        capture->rank = rank;
        if (capture->devices.size() == 1)
            capture->devices.front().rank = rank;
        return capture;
    };
    return source;
}

} // namespace

/// `PROF_*` folders of 2023 on that were collected but never exported.
extern const Importer profImporter{.claimFolder = claimRawProf};

} // namespace npuscope
