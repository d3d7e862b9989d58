#include "ascend/prof/prof_importer.h"
#include "ascend/common/device_info.h"
#include "ascend/common/vocabulary.h"
#include "ascend/job/job_marks.h"
#include "ascend/job/job_task_log.h"
#include "ascend/prof/framework_files.h"
#include "ascend/prof/prof_host.h"
#include "ascend/prof/prof_samples.h"
#include "ascend/prof/prof_task_log.h"
#include "io/args_writer.h"
#include <utility>

namespace npuscope {
namespace {

class ProfReader {
public:
    ProfReader(const Path& prof, bool hasWideIds, CaptureBuilder& builder)
        : m_prof(prof), m_builder(builder), m_hasWideIds(hasWideIds), m_streams(prof, builder),
          m_host(m_streams, hasWideIds)
    {
    }

    void readDevice(const Path& folder, int id)
    {
        const std::string suffix = "." + std::to_string(id);
        const DeviceInfo info = readDeviceInfo(folder, id);
        const std::vector<JobFolder> older = findJobStreams(listFolder(folder));
        const JobFolder job = older.empty() ? JobFolder{folder, id} : older.front();
        const bool hasOlderLog = !job.ofKind(StreamKind::TaskLog).empty();
        const std::int64_t assumedMegahertz = hasOlderLog ? 100 : 50;
        if (!info.ticksPerSecond)
            m_builder.note(Message("note.prof-clock-assumed", id, std::to_string(assumedMegahertz)));
        const AnchoredClock clock{
            TickClock(info.ticksPerSecond.value_or(assumedMegahertz * 1'000'000)),
            loggedNumber(folder / ("dev_start.log" + suffix), "cntvct").value_or(0),
            timeOfDayAt(folder / ("host_start.log" + suffix), folder / ("start_info" + suffix))};
        // Marks and older logs count from tick zero.
        const Nanos shift = clock.anchorTime - clock.ticks.nanos(clock.anchorTick).value_or(0);
        const auto fits = [&](Nanos time) { return time + shift <= latestTime; };

        Device device{{.id = id, .rank = info.rank, .name = info.name, .chip = info.chip}};
        const CoreCounters counters(job, m_builder);
        readTaskLog(job, clock.ticks, m_builder, [&](const TaskRun& run) {
            if (fits(run.range.start))
                addTask(device, {run.key, run.run, run.range.shifted(shift), counters.of(run.key, run.run)});
        });
        for (const LoggedTask& task :
             readStarsLog(folder, {m_host.hasExpandedStreams(), m_hasWideIds}, clock, m_builder))
            addTask(device, task);
        addCollectives(device);
        readDeviceSamples(folder, clock, device, m_builder);
        if (!hasOlderLog && findProfStreams(listFolder(folder / "data"), "stars_soc.data").empty())
            m_builder.report(missingStream(folder, "stream.stars-log"));
        if (sizeOf(folder / ("end_info" + suffix)) == 0)
            m_builder.report(missingStream(folder, "stream.end-info"));

        for (Step step : readJobMarks(job, clock.ticks, m_builder).steps) {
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

    void finish()
    {
        if (hasFrameworkFiles(m_prof.parent_path()))
            readFrameworkFiles(m_prof.parent_path(), m_prof, m_host.launches().threads(), m_builder);
        readGraphMemory(m_streams);
        if (m_builder.capture().omitsOps)
            m_builder.note(Message("note.tasks-not-read", m_prof.string()));
        if (m_uncounted > 0)
            m_builder.note(countedMessage("note.uncounted-tasks", m_uncounted));
        m_unknown.noteIn(m_builder, "note.unknown-tasks-drawn");
    }

private:
    void drawTask(const LoggedTask& logged, const QueuedTask& queued)
    {
        StringPool& strings = m_builder.strings();
        ++m_uncounted;
        StringId name = queued.kind;
        if (name == StringId::None)
            name = strings.intern("Task " + std::to_string(logged.key.task));
        SliceTable& slices = m_otherTasks[queued.stream];
        slices.sentBy.set(slices.append(logged.range.start, logged.range.length(), name), queued.launch);
        if (queued.collective)
            return;
        const std::string_view kind = strings[queued.kind];
        m_unknown.add(queued.kind);
        m_builder.capture().omitsOps |=
            kind == "CCU_LAUNCH" || (kind == "FFTS_PLUS" && (!logged.part || logged.part->unit()));
    }

    void addTask(Device& device, const LoggedTask& logged)
    {
        StringPool& strings = m_builder.strings();
        const QueuedTask queued =
            m_host.task(device.id, logged).value_or(QueuedTask{.stream = logged.key.stream});
        if (queued.isOnMainStream) {
            const auto [entry, isNew] =
                m_indexOfCollective.try_emplace({queued.collective, queued.replay}, m_collectives.size());
            if (isNew)
                m_collectives.emplace_back(queued, logged.range);
            TimeRange& range = m_collectives[entry->second].second;
            range = range.hull(logged.range);
        }
        const std::string_view name = strings[queued.op.name];
        if (name.empty() || name == "hcomAicpuInit") {
            drawTask(logged, queued);
            return;
        }
        Op op = queued.op;
        op.start = logged.range.start;
        op.duration = logged.range.length();
        op.stream = m_builder.streamName(queued.stream);
        op.pipes = logged.pipes;
        op.launch = queued.launch;
        if (op.type == StringId::None) {
            op.type = strings.intern(typeFromName(name));
            m_builder.note(Message("note.no-node-records"));
        }
        if (carriesCollective(name) || name.starts_with("Lccl"))
            op.unit = Unit::Communication;
        device.ops.append(op);
    }

    void addCollectives(Device& device)
    {
        StringPool& strings = m_builder.strings();
        ArgsWriter args(m_builder.capture().args);
        m_indexOfCollective.clear();
        for (const auto& [queued, range] : std::exchange(m_collectives, {})) {
            const CollectiveCall& call = *queued.collective;
            args.add("count", call.elements)
                .add("data_type", call.elementType)
                .add("alg_type", strings[call.algorithm]);
            device.ops.append({.start = range.start,
                               .duration = std::min(range.length(), longestDuration),
                               .name = strings.intern(call.nameStart + std::to_string(queued.replay + 1)),
                               .type = call.type,
                               .unit = Unit::Communication,
                               .stream = strings.intern("Communication"),
                               .args = args.take(),
                               .launch = queued.launch});
        }
        args.flush();
    }

    const Path& m_prof;
    CaptureBuilder& m_builder;
    bool m_hasWideIds;
    HostStreams m_streams;
    ProfHost m_host;
    std::map<std::uint16_t, SliceTable> m_otherTasks;
    /// Each run of each collective, in the order in which they began.
    std::vector<std::pair<QueuedTask, TimeRange>> m_collectives;
    std::map<std::pair<const CollectiveCall*, std::size_t>, std::size_t> m_indexOfCollective;
    std::int64_t m_uncounted = 0;
    UnknownTaskTypes m_unknown;
};

void readRawProf(const Path& prof, const std::map<int, Path>& devices, CaptureBuilder& builder)
{
    if (devices.empty() && !hasFrameworkFiles(prof.parent_path()))
        throw InputError("error.no-device-folder", prof);
    bool hasWideIds = false;
    for (const auto& [id, folder] : devices) {
        const std::optional<int> platform = readDeviceInfo(folder, id).platform;
        hasWideIds = platform == 15 || platform == 16;
        if (platform > 5 && platform != 7 && platform != 8 && platform != 11 && !hasWideIds)
            throw InputError("error.raw-platform", prof, *platform);
    }
    ProfReader reader(prof, hasWideIds, builder);
    for (const auto& [id, folder] : devices)
        reader.readDevice(folder, id);
    reader.finish();
}

/// `prof` is empty where only the framework's files are there, which then lie in `path`.
CaptureSource sourceOfRawProf(const Path& path, const Path& prof)
{
    const Path outer = prof.empty() ? path : prof.parent_path();
    CaptureSource source{.path = path, .family = "ascend", .files = listFolder(outer / "FRAMEWORK").files};
    std::map<int, Path> devices;
    for (const Path& child : listFolder(prof).folders) {
        if (const std::optional<int> id = deviceOfFolder(child))
            devices[*id] = child;
        std::ranges::copy(listFolder(child / "data").files, std::back_inserter(source.files));
    }
    const bool isOfFramework = hasFrameworkFiles(outer) || nameOf(outer).ends_with("_ascend_pt") ||
                               nameOf(outer).ends_with("_ascend_ms");
    const ProfilerInfo info = isOfFramework ? ProfilerInfo(listFolder(outer)) : ProfilerInfo();
    source.rank = info.rank;
    if (!source.rank && !devices.empty())
        source.rank = readDeviceInfo(devices.begin()->second, devices.begin()->first).rank;
    source.read = [=, rank = source.rank](const ReadContext& context) {
        CaptureBuilder builder("ascend-prof", path.string(), &context.progress);
        builder.capture().rank = rank;
        if (prof.empty())
            readFrameworkFiles(outer, prof, {}, builder);
        else
            readRawProf(prof, devices, builder);
        if (builder.devices().size() == 1)
            builder.devices().begin()->second.rank = rank;
        info.applyTo(builder);
        return std::move(builder).finish();
    };
    return source;
}

} // namespace

std::optional<CaptureSource> offerRawProf(const Folder& folder)
{
    if (isRawProf(folder.path))
        return sourceOfRawProf(folder.path, folder.path);
    if (!hasFrameworkFiles(folder.path))
        return std::nullopt;
    Path prof;
    for (const Path& child : folder.folders) {
        if (isRawProf(child))
            prof = child;
    }
    return sourceOfRawProf(folder.path, prof);
}

} // namespace npuscope
