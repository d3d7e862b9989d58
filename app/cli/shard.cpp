#include "cli/shard.h"

#include "base/strings.h"
#include "cli/console.h"
#include "io/numbers.h"

#include <fmt/format.h>

#include <cstdlib>

namespace npuscope {

namespace {

struct ShardVariables {
    std::string_view launcher;
    const char* index;
    const char* count;
    /// This variable holds the first index, for a launcher that need not count from zero.
    const char* first = nullptr;
};

/// Of a launcher's entries, the first that is set holds. Each task of a Slurm array has a SLURM_PROCID of 0. A
/// batch script has SLURM_PROCID and SLURM_NTASKS without `srun`, but only a step has SLURM_STEP_NUM_TASKS.
constexpr ShardVariables shardVariables[] = {
    {"slurm", "SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT", "SLURM_ARRAY_TASK_MIN"},
    {"slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {"mpi", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"mpi", "PMI_RANK", "PMI_SIZE"},
    {"volcano", "VC_TASK_INDEX", "VC_WORKER_NUM"},
    {"volcano", "VC_TASK_INDEX", "MA_NUM_HOSTS"},
    {"torchrun", "RANK", "WORLD_SIZE"},
};

std::optional<int> numberInVariable(const char* name)
{
    const char* value = name ? std::getenv(name) : nullptr;
    return value ? parseIndex(value) : std::nullopt;
}

Shard checkedShard(std::optional<int> index, std::optional<int> count, const std::string& text)
{
    if (!index || !count || *index < 0 || *index >= *count)
        throw UsageError(Message("reduce.bad-shard", text));
    return {static_cast<std::size_t>(*index), static_cast<std::size_t>(*count)};
}

} // namespace

Shard parseShard(const std::string& text)
{
    if (text.empty())
        return {};
    const std::optional<int> inArray = numberInVariable("SLURM_ARRAY_TASK_COUNT");
    const std::optional<int> inStep = numberInVariable("SLURM_STEP_NUM_TASKS");
    if (text == "slurm" && inArray && inStep > 1)
        throw UsageError(Message("reduce.array-and-step", *inArray, *inStep));
    std::vector<Message> wanted;
    for (const ShardVariables& variables : shardVariables) {
        if (variables.launcher != text)
            continue;
        const std::optional<int> index = numberInVariable(variables.index);
        if (const std::optional<int> count = numberInVariable(variables.count); index && count) {
            const int own = *index - numberInVariable(variables.first).value_or(0);
            return checkedShard(own, count, fmt::format("{} ({}/{})", text, own, *count));
        }
        wanted.push_back(asText(fmt::format("{} + {}", variables.index, variables.count)));
    }
    if (!wanted.empty())
        throw UsageError(Message("reduce.no-variables", text, joined(" / ", wanted)));
    const std::vector<std::string_view> parts = split(text, '/');
    return checkedShard(parts.size() == 2 ? parseIndex(parts[0]) : std::nullopt, parseIndex(parts.back()),
                        text);
}

} // namespace npuscope
