#include "base/strings.h"
#include "io/numbers.h"
#include "trace/trace_dialect.h"
#include "trace/trace_tracks.h"

#include <set>

namespace npuscope {
namespace {

enum class TimelineRole : std::uint8_t { Other, AllKernels, Copies, OneStream, Launches };

struct TimelineLane {
    TimelineRole role = TimelineRole::Other;
    int device = 0;
    int stream = 0;
};

TimelineLane timelineLaneOf(std::string_view process)
{
    using enum TimelineRole;
    const std::string name = lowered(process);
    const std::optional<int> device = parseIndex(digitsAfter(name, "gpu:"));
    if (!device || !name.ends_with(" compute"))
        return {};
    // The name is like "/device:GPU:0/stream:14" or, from TensorFlow 1.15 on,
    // "/gpu:0 (…)/context#0/stream#2:MemcpyHtoD".
    const std::optional<int> stream = parseIndex(digitsAfter(replaced(name, "#", ":"), "/stream:"));
    if (stream)
        return {contains(name, ":memcpy") ? Copies : OneStream, *device, *stream};
    if (contains(name, "/stream:all"))
        return {AllKernels, *device};
    return {contains(name, "/memcpy") ? Copies : Launches, *device};
}

class TimelineOps {
public:
    explicit TimelineOps(TraceTracks& tracks) : m_tracks(tracks), m_strings(tracks.builder().strings())
    {
        for (const RawLane& lane : tracks.trace().lanes)
            m_lanes.push_back(timelineLaneOf(tracks.trace().process(lane.pid).name));
    }

    void take()
    {
        // Each event is in the file twice: once by kind, and once by stream.
        const bool hasAll = std::ranges::count(m_lanes, TimelineRole::AllKernels, &TimelineLane::role) > 0;
        forEachSlice(TimelineRole::OneStream, [&](std::uint32_t lane, Row row) {
            m_streams[identityOf(lane, row)] = m_tracks.builder().streamName(m_lanes[lane].stream);
        });
        forEachSlice(TimelineRole::Launches, [&](std::uint32_t lane, Row row) {
            m_launches[{m_lanes[lane].device, nodeOf(lane, row), slicesOf(lane).start[row]}] =
                m_tracks.refTo(lane, row);
        });
        forEachSlice(TimelineRole::Copies, [&](std::uint32_t lane, Row row) {
            addOp(lane, row, Unit::Memory);
            m_copies.insert(identityOf(lane, row));
        });
        forEachSlice(hasAll ? TimelineRole::AllKernels : TimelineRole::OneStream,
                     [&](std::uint32_t lane, Row row) {
                         if (!m_copies.contains(identityOf(lane, row)))
                             addOp(lane, row, Unit::GpuKernel);
                     });
        for (std::uint32_t lane = 0; lane < m_lanes.size(); ++lane) {
            if (m_lanes[lane].role != TimelineRole::Other && m_lanes[lane].role != TimelineRole::Launches)
                m_tracks.takeOutLane(lane);
        }
    }

private:
    /// An event is known by its device, start and duration, since some releases name it differently in its two
    /// lanes.
    using Identity = std::tuple<int, Nanos, Nanos>;

    const SliceTable& slicesOf(std::uint32_t lane) const { return m_tracks.trace().lanes[lane].slices; }
    Identity identityOf(std::uint32_t lane, Row row) const
    {
        return {m_lanes[lane].device, slicesOf(lane).start[row], slicesOf(lane).duration[row]};
    }
    StringId nodeOf(std::uint32_t lane, Row row)
    {
        const std::string_view label = m_strings[m_tracks.trace().lanes[lane].detail[row]];
        return m_strings.intern(label.substr(0, std::min(label.find(':'), label.find("@@"))));
    }

    void forEachSlice(TimelineRole role, const std::function<void(std::uint32_t, Row)>& visit) const
    {
        for (std::uint32_t lane = 0; lane < m_lanes.size(); ++lane) {
            if (m_lanes[lane].role != role)
                continue;
            for (Row row = 0; row < slicesOf(lane).size(); ++row) {
                if (slicesOf(lane).category[row] != m_tracks.trace().unfinished)
                    visit(lane, row);
            }
        }
    }

    void addOp(std::uint32_t lane, Row row, Unit unit)
    {
        const int device = m_lanes[lane].device;
        const StringId node = nodeOf(lane, row);
        Op op = m_tracks.opFrom(lane, row, unit);
        // A type is like "Cast#id=207,device=/job". A copy's type is "unknown", and its label ends in
        // "@@MemcpyHtoD".
        const std::string_view label = m_strings[m_tracks.trace().lanes[lane].detail[row]];
        std::string_view type = m_strings[op.type];
        if (type == "unknown" && contains(label, "@@"))
            type = label.substr(label.rfind("@@") + 2);
        op.type = m_strings.intern(type.substr(0, type.find('#')));
        op.name = node != StringId::None ? node : op.type;
        if (m_lanes[lane].stream != 0)
            op.stream = m_tracks.builder().streamName(m_lanes[lane].stream);
        else
            op.stream = m_streams[identityOf(lane, row)];
        OpTable& ops = m_tracks.builder().device(device, Vendor::Gpu).ops;
        const Row added = ops.append(op);
        ops.frameworkOp.set(added, node);
        ops.frameworkType.set(added, op.type);
        // The kernel belongs to the latest launch of its node before it.
        auto launch = m_launches.upper_bound({device, node, op.start.value_or(0)});
        if (launch != m_launches.begin() && std::get<int>((--launch)->first) == device &&
            std::get<StringId>(launch->first) == node)
            ops.launch.set(added, launch->second);
    }

    TraceTracks& m_tracks;
    StringPool& m_strings;
    std::vector<TimelineLane> m_lanes;
    std::map<Identity, StringId> m_streams;
    /// The slices of the launches, by device, node and start.
    std::map<std::tuple<int, StringId, Nanos>, SliceRef> m_launches;
    std::set<Identity> m_copies;
};

bool isTensorFlow1Trace(const RawTrace& trace, const StringPool&)
{
    return trace.hasProcess([](std::string_view name) { return name.ends_with(" Compute"); });
}

void importTensorFlow1(RawTrace trace, CaptureBuilder& builder)
{
    TraceTracks tracks(std::move(trace), builder);
    TimelineOps(tracks).take();
    builder.note(Message(builder.devices().empty() ? "note.no-gpu-tracing" : "note.one-session-run"));
    std::move(tracks).finish();
}

} // namespace

/// The timeline of one `session.run`.
extern const TraceDialect tensorFlow1Dialect{.format = "tensorflow1",
                                             .framework = Framework::TensorFlow,
                                             .matches = isTensorFlow1Trace,
                                             .import = importTensorFlow1,
                                             .arguments = {{"name", ArgumentUse::Detail, "Op"}}};

} // namespace npuscope
