#include "ascend/db/db_counters.h"

#include "ascend/common/vocabulary.h"

#include <cassert>

namespace npuscope {

namespace {

struct PmuCounter {
    bool onVectorCore = false;
    bool isTime = false;
    bool isCycles = false;
    std::optional<Pipe> pipe;
    /// The number is below 32, and differs for each counter that is read.
    unsigned number = 0;
};

PmuCounter pmuCounterOf(std::string_view name)
{
    PmuCounter counter{name.starts_with("aiv_"), name.ends_with("total_time"), name.ends_with("total_cycles")};
    counter.number = counter.isTime ? 0 : 1;
    if (name.starts_with("aic_") || name.starts_with("aiv_"))
        name.remove_prefix(4);
    for (unsigned number = 2; const auto& [stem, pipe] : namedPipes) {
        if (name == std::string(stem) + "_ratio" || name == std::string(stem) + "_exe_ratio") {
            counter.pipe = pipe;
            counter.number = number;
        }
        ++number;
    }
    if (counter.onVectorCore)
        counter.number += 16;
    return counter;
}

} // namespace

TaskCounters::TaskCounters(AscendTables& tables) : m_builder(tables.builder)
{
    PerString counterOf(m_builder.strings(), pmuCounterOf);
    TableReader rows = tables.open("TASK_PMU_INFO");
    const SqlColumn taskId = rows.column({"globalTaskId"});
    const SqlColumn name = rows.column({"name"});
    const SqlColumn value = rows.column({"value"});
    while (rows.next()) {
        const PmuCounter counter = counterOf(tables.strings.id(rows.integer(name)));
        if (!counter.pipe && !counter.isTime && !counter.isCycles)
            continue;
        const auto task = rows.integer(taskId);
        if (!task)
            continue;
        RunCounters& run = runOfNextRow(*task, counter.number);
        const std::optional<double> number = rows.real(value);
        if (number && counter.pipe)
            run.pipes[counter.onVectorCore].raise(*counter.pipe, *number);
        else if (number && counter.isCycles)
            run.unused[counter.onVectorCore] = *number == 0;
        else if (number)
            run.coreTime = std::max(run.coreTime, static_cast<float>(std::clamp(*number, 0.0, 1e30)));
    }
}

RunCounters& TaskCounters::runOfNextRow(std::int64_t task, unsigned counter)
{
    assert(counter < 32);
    OfTask& ofTask = m_tasks[task];
    if (const std::uint32_t bit = 1U << counter; (ofTask.seen & bit) == 0) {
        ofTask.seen |= bit;
        return ofTask.first;
    }
    Replays& replays = m_replays[task];
    const std::uint32_t replay = replays.rows[counter]++;
    return replay < replays.runs.size() ? replays.runs[replay] : replays.runs.emplace_back();
}

PipeRatios TaskCounters::takeNextRun(std::int64_t task, Nanos duration)
{
    const auto found = m_tasks.find(task);
    if (found == m_tasks.end())
        return {};
    const RunCounters* run = &found->second.first;
    if (const std::uint32_t earlier = found.value().runsTaken++; earlier > 0) {
        const auto replays = m_replays.find(task);
        if (replays == m_replays.end() || earlier > replays->second.runs.size())
            return {};
        run = &replays->second.runs[earlier - 1];
    }
    // Counters are sometimes garbage, which shows in a core time far above the op's own.
    if (run->coreTime > 2 * static_cast<float>(duration)) {
        m_builder.note(Message("note.counters-unreliable"));
        return {};
    }
    PipeRatios pipes = run->unused[0] ? PipeRatios() : run->pipes[0];
    for (const Pipe pipe : allPipes)
        pipes.raise(pipe, run->unused[1] ? -1 : run->pipes[1][pipe].value_or(-1));
    if (run->coreTime > 0 && pipes != PipeRatios())
        pipes.raiseCoreShare(static_cast<double>(run->coreTime) / static_cast<double>(duration));
    return pipes;
}

} // namespace npuscope
