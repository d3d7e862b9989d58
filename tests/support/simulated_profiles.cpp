#include "base/strings.h"
#include "support/samples.h"
#include "support/step_simulator.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::test {

namespace {

using RecordedLayer = RankRecording::Layer;
using RecordedThread = RankRecording::Thread;

constexpr int pythonProcess = 4000;

int threadIdOf(RecordedThread thread)
{
    return pythonProcess + static_cast<int>(thread);
}

/// The text is exact, which a double would not be.
std::string microsText(Nanos time)
{
    return std::to_string(time / 1000) + '.' + std::to_string(1000 + time % 1000).substr(1);
}

std::string timestampText(Nanos time)
{
    return microsText(1'736'412'474'000'000'000 + time);
}

/// The events of one trace. torch_npu writes its timestamps as strings.
struct SimulatedEvents {
    bool quotesTimes = false;
    std::vector<std::string> all{};

    void add(std::string_view phase, std::string_view category, std::string_view name, int process, int thread,
             Nanos time, std::string_view rest)
    {
        const std::string_view quote = quotesTimes ? "\"" : "";
        all.push_back(fmt::format(R"({{"ph":"{}","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{}{}{},{}}})",
                                  phase, category, name, process, thread, quote, timestampText(time), quote,
                                  rest));
    }

    /// The phase is "s" for the start of a flow, and "f" for its end.
    void addFlowEnd(std::string_view phase, std::string_view category, int id, int process, int thread,
                    Nanos time)
    {
        add(phase, category, category, process, thread, time, R"("bp":"e","id":)" + std::to_string(id));
    }

    void addSlice(std::string_view category, std::string_view name, int process, int thread, TimeRange range,
                  const std::string& args)
    {
        add("X", category, name, process, thread, range.start,
            "\"dur\":" + microsText(range.length()) + ",\"args\":{" + args + '}');
    }
};

/// One copy of `type` for each of the call's inputs.
std::string typeOfEachInput(const ScriptCall& call, const std::string& type, std::string_view separator)
{
    const std::vector<std::string> types(std::ranges::count(call.inputs, ';') + 1, type);
    return fmt::format("{}", fmt::join(types, separator));
}

std::string torchTypeOf(const ScriptCall& call)
{
    static const std::map<std::string, std::string> names{
        {"FLOAT16", "c10::Half"}, {"DT_BF16", "c10::BFloat16"}, {"FLOAT", "float"}, {"INT64", "long int"}};
    return names.at(call.dataType);
}

void addKinetoCall(SimulatedEvents& events, const RankRecording::HostCall& call)
{
    std::string_view category = call.layer == RecordedLayer::Range ? "user_annotation" : "cpu_op";
    std::string args;
    if (call.layer == RecordedLayer::Runtime) {
        category = "cuda_runtime";
        args = "\"correlation\":" + std::to_string(call.link);
    } else if (call.op) {
        args = fmt::format(R"("Input Dims":[[{}]],"Input type":["{}"])", replaced(call.op->inputs, ";", "],["),
                           typeOfEachInput(*call.op, torchTypeOf(*call.op), "\",\""));
    }
    events.addSlice(category, call.name, pythonProcess, threadIdOf(call.thread), call.range, args);
}

std::string kinetoTraceOf(const RankRecording& recording, std::size_t rank, std::size_t rankCount)
{
    SimulatedEvents events;
    for (const RankRecording::HostCall& call : recording.calls)
        addKinetoCall(events, call);
    for (const RankRecording::Task& task : recording.tasks) {
        const int stream = task.isOnSideStream ? 20 : 7;
        const bool isCopy = task.name.starts_with("Memcpy");
        std::string args = fmt::format(R"("device":0,"stream":{},"correlation":{})", stream, task.link);
        if (isCopy)
            args += fmt::format(R"(,"bytes":{})", task.range.length() * 10);
        if (task.isOnSideStream)
            args += R"(,"Collective name":"allreduce","In msg nelems":4194304,"Out msg nelems":4194304,)"
                    R"("Group size":2,"dtype":"Half","Process Group Name":"0","Process Group Ranks":"[0, 1]")";
        events.addSlice(isCopy ? "gpu_memcpy" : "kernel", task.name, 0, stream, task.range, args);
    }
    const std::string job =
        rankCount > 1 ? fmt::format(R"("distributedInfo":{{"rank":{},"world_size":{}}},)", rank, rankCount)
                      : "";
    return R"({"schemaVersion":1,"deviceProperties":[{"id":0,"name":"NVIDIA A100-SXM4-80GB","numSms":108}],)" +
           job + "\"traceEvents\":" + eventArray(events.all) + '}';
}

class TorchNpuProfile {
public:
    explicit TorchNpuProfile(const RankRecording& recording)
    {
        m_events.all = {processName(pythonProcess, "Python"),
                        processName(runtime, "CANN"),
                        processName(hardware, "Ascend Hardware"),
                        processName(collectives, "HCCL"),
                        threadName(hardware, 2, "Stream 2"),
                        threadName(hardware, 4, "Stream 4"),
                        threadName(collectives, 0, "Group 0 Communication")};
        for (const RecordedThread thread :
             {RecordedThread::Main, RecordedThread::Backward, RecordedThread::Queue}) {
            for (const int process : {pythonProcess, runtime})
                m_events.all.push_back(
                    threadName(process, threadIdOf(thread), fmt::format("Thread {}", threadIdOf(thread))));
        }
        for (const RankRecording::HostCall& call : recording.calls)
            addCall(call);
        for (const RankRecording::Task& task : recording.tasks)
            addTask(task);
    }

    Files filesOfRank(std::size_t rank) const
    {
        const std::string root = fmt::format("rank{}_ascend_pt/", rank);
        const std::string output = root + "ASCEND_PROFILER_OUTPUT/";
        Files files{
            {root + fmt::format("profiler_info_{}.json", rank), fmt::format(R"({{"rank_id":{}}})", rank)},
            {output + "kernel_details.csv", m_table},
            {output + "trace_view.json", eventArray(m_events.all)}};
        std::vector<std::string> steps;
        steps.reserve(m_transits.size());
        for (const auto& [step, transits] : m_transits)
            steps.push_back(
                fmt::format(R"("step{}":{{"p2p":{{}},"collective":{{{}}}}})", step, fmt::join(transits, ",")));
        if (!steps.empty())
            files[output + "communication.json"] = fmt::format("{{{}}}", fmt::join(steps, ","));
        return files;
    }

private:
    /// The last five bits of these process ids are the number of the device.
    static constexpr int runtime = 5088;
    static constexpr int hardware = 5120;
    static constexpr int collectives = 5152;

    void addCall(const RankRecording::HostCall& call)
    {
        const int thread = threadIdOf(call.thread);
        const std::string link = std::to_string(call.link);
        if (call.layer == RecordedLayer::Runtime) {
            m_events.addSlice("", call.name, runtime, thread, call.range,
                              call.link > 0 ? "\"connection_id\":" + link : "");
            if (call.thread == RecordedThread::Queue && call.link > 0)
                m_events.addFlowEnd("s", "HostToDevice", call.link, runtime, thread, call.range.start);
        } else if (call.layer == RecordedLayer::Enqueue || call.layer == RecordedLayer::Dequeue) {
            const bool enqueues = call.layer == RecordedLayer::Enqueue;
            m_events.addSlice(enqueues ? "enqueue" : "dequeue", call.name, pythonProcess, thread, call.range,
                              "\"correlation_id\":" + link);
            m_events.addFlowEnd(enqueues ? "s" : "f", "async_task_queue", call.link, pythonProcess, thread,
                                call.range.start);
        } else {
            m_events.addSlice("cpu_op", call.name, pythonProcess, thread, call.range, "");
        }
    }

    void addTask(const RankRecording::Task& task)
    {
        const bool isCollective = task.call && task.isOnSideStream;
        const bool isOp = task.call && task.call->kind == CallKind::Op;
        const int process = isCollective ? collectives : hardware;
        int stream = task.isOnSideStream ? 4 : 2;
        std::string name = task.name;
        std::string args = fmt::format(R"("connection_id":{})", task.link);
        if (isCollective) {
            stream = 0;
            name = fmt::format("hcom_allReduce__271_{}_1", m_collectiveCount++);
            m_transits[task.step].push_back(fmt::format(
                R"j("{}@11022204950826225271":{{"Communication Time Info":{{"Transit Time(ms)":{}}}}})j", name,
                static_cast<double>(task.call->deviceTime) / 1e6));
            m_table += fmt::format("{},N/A,N/A,{},hcom_allReduce_,HCCL,{}\t,{},N/A,N/A,N/A,N/A\n", task.step,
                                   name, timestampText(task.range.start), microsText(task.range.length()));
        } else {
            if (isOp)
                name = fmt::format("aclnn{0}_{0}", task.name);
            args += fmt::format(R"(,"Task Type":"{}","Physic Stream Id":{},"Task Id":{})",
                                isOp ? task.call->unit : task.name + "_SQE", stream, task.link);
        }
        if (isOp)
            m_table += fmt::format("{},{},2,{},{},{},{}\t,{},\"\"\"{}\"\"\",{},\"\"\"{}\"\"\",{}\n", task.step,
                                   task.link, name, task.name, task.call->unit, timestampText(task.range.start),
                                   microsText(task.range.length()), task.call->inputs,
                                   typeOfEachInput(*task.call, task.call->dataType, ";"), task.call->output,
                                   task.call->dataType);
        m_events.addSlice("", name, process, stream, task.range, args);
        m_events.addFlowEnd("f", "HostToDevice", task.link, process, stream, task.range.start);
        if (!task.call)
            return;
        m_events.addFlowEnd("s", "async_npu", task.link, pythonProcess, threadIdOf(task.thread), task.calledAt);
        m_events.addFlowEnd("f", "async_npu", task.link, process, stream, task.range.start);
    }

    SimulatedEvents m_events{.quotesTimes = true};
    std::string m_table = "Step Id,Task ID,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),"
                          "Input Shapes,Input Data Types,Output Shapes,Output Data Types\n";
    /// The members of each step's object in `communication.json`.
    std::map<int, std::vector<std::string>> m_transits;
    int m_collectiveCount = 0;
};

} // namespace

Files profileOf(const ScriptedJob& job)
{
    const std::vector<RankRecording> ranks = simulateJob(job);
    Files files;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        if (job.onAscend)
            files.merge(TorchNpuProfile(ranks[rank]).filesOfRank(rank));
        else
            files[fmt::format("rank{}.json", rank)] = kinetoTraceOf(ranks[rank], rank, ranks.size());
    }
    return files;
}

} // namespace npuscope::test
