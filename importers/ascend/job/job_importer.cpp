#include "ascend/job/job_importer.h"
#include "ascend/common/device_info.h"
#include "ascend/common/vocabulary.h"
#include "ascend/job/job_ai_cpu.h"
#include "ascend/job/job_marks.h"
#include "ascend/job/job_task_log.h"
#include "base/strings.h"

#include <tsl/robin_set.h>

namespace npuscope {
namespace {

constexpr std::int64_t ticksOfAscend910 = 100'000'000;

/// Joins the streams of one device so that each run of an op counts once.
class JobReader {
public:
    JobReader(const JobFolder& job, CaptureBuilder& builder)
        : m_job(job), m_builder(builder), m_info(readDeviceInfo(job.path, job.device)),
          m_clock(m_info.ticksPerSecond.value_or(ticksOfAscend910)), m_descriptors(job, builder)
    {
    }

    void read()
    {
        const std::vector<AiCpuRecord> records = readAiCpuRecords(m_job, m_descriptors, m_clock, m_builder);
        JobMarks marks = readJobMarks(m_job, m_clock, m_builder);
        m_device.steps = std::move(marks.steps);
        addLoggedOps(records);
        // This comes before other ops are added, since only the task log tells whether a step was recorded.
        m_device.ops.sortByStart();
        coverLoggedSteps(m_device);
        addAiCpuOps(records);
        for (const Op& collective : marks.collectives)
            addIfInWindow(collective);
        nameWhatIsMissing();

        m_builder.capture().synthetic |= m_info.synthetic;
        if (m_device.ops.empty() && m_device.steps.empty())
            return;
        m_device.id = m_job.device;
        m_device.rank = m_info.rank;
        m_device.name = m_info.name;
        m_device.chip = m_info.chip;
        m_builder.device(m_job.device, Vendor::Ascend) = std::move(m_device);
    }

private:
    static Op opOf(const Descriptor& descriptor, TimeRange range, Unit unit)
    {
        return {.start = range.start,
                .duration = range.length(),
                .name = descriptor.name,
                .type = descriptor.type,
                .unit = unit,
                .inputs = descriptor.inputs,
                .outputs = descriptor.outputs,
                .args = descriptor.args};
    }

    void addLoggedOps(std::span<const AiCpuRecord> records)
    {
        // The AI CPU's own record of a run is the more exact one.
        tsl::robin_set<StringId> recorded;
        for (const AiCpuRecord& record : records)
            recorded.insert(record.name);
        const CoreCounters counters(m_job, m_builder);
        std::int64_t described = 0;
        std::int64_t undescribed = 0;
        m_window = readTaskLog(m_job, m_clock, m_builder, [&](const TaskRun& run) {
            const Descriptor* descriptor = m_descriptors.find(run.key, run.run);
            if (!descriptor) {
                ++undescribed;
                return;
            }
            ++described;
            if (!descriptor->unit)
                return;
            if (recorded.contains(descriptor->name)) {
                m_loggedStreams[descriptor->name] = m_builder.streamName(run.key.stream);
                return;
            }
            Op op = opOf(*descriptor, run.range, *descriptor->unit);
            op.stream = m_builder.streamName(run.key.stream);
            op.pipes = counters.of(run.key, run.run);
            m_device.ops.append(op);
        });
        if (described == 0 && undescribed > 0)
            drawUnnamedTasks(undescribed);
        else if (undescribed > 0)
            m_builder.note(countedMessage("note.undescribed-tasks", undescribed));
    }

    void drawUnnamedTasks(std::int64_t count)
    {
        m_builder.report({.kind = ProblemKind::UnnamedTasks,
                          .file = m_job.ofKind(StreamKind::TaskLog).front()->file(),
                          .count = static_cast<std::uint64_t>(count)});
        std::map<std::uint16_t, SliceTable> streams;
        CaptureBuilder reportedAlready({}, {}, &m_builder.progress());
        readTaskLog(m_job, m_clock, reportedAlready, [&](const TaskRun& run) {
            streams[run.key.stream].append(run.range.start, run.range.length(),
                                           m_builder.strings().intern("Task " + std::to_string(run.key.task)));
        });
        for (auto& [stream, slices] : streams)
            m_builder.capture().tracks.push_back({laneName(LaneKind::TaskLog),
                                                  laneName(LaneKind::Stream, stream), m_job.device,
                                                  std::move(slices)});
    }

    void addAiCpuOps(std::span<const AiCpuRecord> records)
    {
        StringPool& strings = m_builder.strings();
        const bool keepUnnamed = !m_descriptors.hasAiCpu();
        for (const AiCpuRecord& record : records) {
            if (record.name == StringId::None && !keepUnnamed)
                continue;
            Descriptor plain;
            if (!record.descriptor) {
                plain.name = record.name == StringId::None ? strings.intern("UnnamedAiCpu") : record.name;
                plain.type = strings.intern(typeFromName(strings[plain.name]));
            }
            Op op = opOf(record.descriptor ? *record.descriptor : plain, record.range, Unit::AiCpu);
            op.stream = m_loggedStreams[op.name];
            addIfInWindow(op);
        }
    }

    /// Other streams can outlast the task log by far; their ops would make the tail look idle but for them.
    void addIfInWindow(const Op& op)
    {
        if (!m_window || (*op.start >= m_window->start && *op.start + op.duration <= m_window->end))
            m_device.ops.append(op);
    }

    void nameWhatIsMissing()
    {
        const auto require = [&](StreamKind kind, std::string_view id) {
            if (m_job.ofKind(kind).empty())
                m_builder.report(missingStream(m_job.path, id));
        };
        require(StreamKind::TaskLog, "stream.task-log");
        require(StreamKind::Descriptors, "stream.descriptors");
        if (m_device.steps.empty())
            m_builder.note(Message("note.no-step-marks"));
        if (!m_info.ticksPerSecond)
            m_builder.note(Message("note.clock-assumed", m_job.device));
    }

    const JobFolder& m_job;
    CaptureBuilder& m_builder;
    DeviceInfo m_info;
    TickClock m_clock;
    Descriptors m_descriptors;
    Device m_device;
    std::optional<TimeRange> m_window;
    tsl::robin_map<StringId, StringId> m_loggedStreams;
};

} // namespace

std::optional<CaptureSource> offerRawJob(const Folder& folder)
{
    std::vector<JobFolder> jobs = findJobStreams(folder);
    for (const Path& child : folder.folders) {
        if (deviceOfFolder(child))
            std::ranges::move(findJobStreams(listFolder(child)), std::back_inserter(jobs));
    }
    // Later collectors reuse some stream names for another layout.
    if (jobs.empty() || isRawProf(folder.path) || isRawProf(folder.path.parent_path()) ||
        isRawProf(folder.path.parent_path().parent_path()))
        return std::nullopt;

    CaptureSource source{.path = folder.path,
                         .family = "ascend",
                         .rank = readDeviceInfo(jobs.front().path, jobs.front().device).rank};
    for (const JobFolder& job : jobs) {
        for (const JobStream& stream : job.streams) {
            for (const auto& [number, file] : stream.slices)
                source.files.push_back(file);
        }
    }
    source.read = [jobs, path = folder.path](const ReadContext& context) {
        CaptureBuilder builder("ascend-job", path.string(), &context.progress);
        for (const JobFolder& job : jobs)
            JobReader(job, builder).read();
        return std::move(builder).finish();
    };
    return source;
}

} // namespace npuscope
