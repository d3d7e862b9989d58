#include "demo/demo_model.h"

#include <fmt/format.h>

#include <array>

namespace npuscope {
namespace {

constexpr Nanos tickNanos = 10;
constexpr int coreStream = 5;
constexpr int aiCpuStream = 6;
constexpr int waitStream = 9;
constexpr std::array<double, 2> compileMs{486'500, 356'500};

template <class T>
void putLittleEndian(std::string& record, std::size_t offset, T value)
{
    for (std::size_t byte = 0; byte < sizeof value; ++byte)
        record[offset + byte] = static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * byte));
}

class JobWriter {
public:
    JobWriter(const std::vector<DemoNode>& graph, DemoJob job) : m_graph(graph), m_job(job), m_jitter(job.seed)
    {
    }

    DemoFiles write() &&
    {
        for (int step = 0; step < demoSteps; ++step)
            runStep(step);
        // The collector cuts by size, wherever that falls.
        const std::size_t cut = m_log.size() / 2 + 17;
        return {
            {"info.json.0",
             R"({"synthetic":true,"devices":"0","platform_version":"1","DeviceInfo":[{"id":0,"ai_core_num":32,"hwts_frequency":"100","aic_frequency":"1000"}]})"},
            {"sample.json",
             R"({"ai_core_profiling_mode":"task-based","ai_core_profiling_events":"0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55"})"},
            {"host_start.log.0",
             "[Device0]\nclock_realtime: 1633000000000000000\nclock_monotonic_raw: 900000000000\n"},
            {"data/Framework.task_desc_info.0.slice_0", descriptors()},
            {"data/hwts.data.0.slice_0", m_log.substr(0, cut)},
            {"data/hwts.data.0.slice_1", m_log.substr(cut)},
            {"data/training_trace.data.0.slice_0", m_marks},
            {"data/DATA_PREPROCESS.AICPU.0.slice_0", m_aiCpu},
            {"data/aicore.data.0.slice_0", m_counters},
        };
    }

private:
    bool onAiCpu(const DemoNode& node) const { return m_job.fallsBack && node.type->aiCpuMs > 0; }

    std::string descriptors() const
    {
        std::string text;
        for (std::size_t task = 0; task < m_graph.size(); ++task) {
            const DemoNode& node = m_graph[task];
            const std::string tensor =
                fmt::format(R"([{{"idx":0,"format":"{}","data_type":"{}","shape":[{}]}}])",
                            node.shape.size() == 4 ? "NHWC" : "ND",
                            m_job.mixedPrecision ? "DT_FLOAT16" : "DT_FLOAT", fmt::join(node.shape, ","));
            text += fmt::format(
                R"({{"block_dims":{},"cur_iter_num":0,"model_id":1,"model_name":"synthetic","op_name":"{}","op_type":"{}",)"
                R"("shape_type":"static","stream_id":{},"task_id":{},"task_type":"{}","input":{},"output":{}}},)"
                "\n",
                onAiCpu(node) ? 1 : 32, node.name, node.type->name, onAiCpu(node) ? aiCpuStream : coreStream,
                task, onAiCpu(node) ? "AI_CPU" : "AI_CORE", tensor, tensor);
        }
        return text;
    }

    void pass(Nanos time) { m_tick += time / tickNanos; }

    void mark(std::uint64_t tag)
    {
        std::string record(20, '\0');
        putLittleEndian(record, 0, tag);
        putLittleEndian(record, 12, m_tick);
        m_marks += record;
    }

    static std::string schedulerRecord(std::size_t size, std::size_t task)
    {
        std::string record(size, '\0');
        putLittleEndian(record, 2, std::uint16_t{0x6BD3});
        putLittleEndian(record, 6, static_cast<std::uint16_t>(task));
        return record;
    }

    void logTask(std::uint32_t stream, std::size_t task, Nanos duration)
    {
        for (const unsigned isEnd : {0U, 1U}) {
            std::string record = schedulerRecord(64, task);
            pass(isEnd * duration);
            record[0] = static_cast<char>((m_log.size() / 64 % 16) << 4U | isEnd);
            putLittleEndian(record, 8, m_tick);
            putLittleEndian(record, 16, stream);
            m_log += record;
        }
    }

    void runOnAiCpu(const DemoNode& node, std::size_t task)
    {
        // The task log sees the dispatch too; the AI CPU's own record is the shorter one.
        constexpr Nanos dispatch = 9'000;
        const std::uint64_t from = m_tick + dispatch / tickNanos;
        logTask(aiCpuStream, task, m_jitter(node.type->aiCpuMs * node.share, 0.12) + dispatch);
        m_aiCpu += fmt::format("[{0}] Node:{1}, Run start:{0} {2}, Run end:{3} {4}\n", from / 100, node.name,
                               from, m_tick / 100, m_tick) +
                   '\0';
        m_aiCpu += fmt::format("Thread[ 1] process device[0]:kernelType[ 1] task end, "
                               "tickBeforeRun={},tickAfterRun={}, dispatchTime=9 us, totalTime={} us.\n",
                               from, m_tick, (m_tick - from) / 100 + 9) +
                   '\0';
    }

    void runOnCore(const DemoNode& node, std::size_t task)
    {
        const bool isMatrix = node.type->name.starts_with("Conv") || node.type->name == "BatchMatMul";
        const Nanos duration =
            m_jitter(node.type->aiCoreMs * node.share * (isMatrix && m_job.mixedPrecision ? 0.93 : 1), 0.05);
        logTask(coreStream, task, duration);
        // Percent of the cycles: vector, cube, scalar, move, load, store.
        const std::array<Nanos, 6> busy =
            isMatrix ? std::array<Nanos, 6>{9, 71, 14, 48, 55, 11} : std::array<Nanos, 6>{33, 0, 12, 0, 78, 41};
        std::string record = schedulerRecord(128, task);
        putLittleEndian(record, 16, duration * 32);
        for (std::size_t pipe = 0; pipe < busy.size(); ++pipe)
            putLittleEndian(record, 32 + 8 * pipe, duration * 32 * busy[pipe] / 100);
        putLittleEndian(record, 96, std::uint32_t{coreStream});
        m_counters += record;
    }

    void runStep(int step)
    {
        // The first step starts at its forward mark, so its wait must follow that.
        const Nanos wait =
            m_jitter(m_job.waitMs, 0.15) + (step < std::ssize(compileMs) ? m_jitter(compileMs[step], 0) : 0);
        if (step == 0)
            mark(1);
        logTask(waitStream, 1, wait);
        if (step > 0)
            mark(1);
        for (std::size_t task = 0; task < m_graph.size(); ++task) {
            pass(1'500);
            if (onAiCpu(m_graph[task]))
                runOnAiCpu(m_graph[task], task);
            else
                runOnCore(m_graph[task], task);
            if (m_graph[task].endsBackward)
                mark(2);
        }
        pass(m_jitter(0.2, 0.2));
        mark(65'535);
    }

    const std::vector<DemoNode>& m_graph;
    DemoJob m_job;
    Jitter m_jitter;
    std::uint64_t m_tick = 90'000'000'000;
    std::string m_log;
    std::string m_marks;
    std::string m_aiCpu;
    std::string m_counters;
};

} // namespace

DemoFiles demoJobFiles(const std::vector<DemoNode>& graph, DemoJob job)
{
    return JobWriter(graph, job).write();
}

} // namespace npuscope
