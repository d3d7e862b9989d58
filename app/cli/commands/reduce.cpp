#include "base/parallel.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/op_choice.h"
#include "cli/shard.h"
#include "discovery/find_runs.h"
#include "export/output_file.h"
#include "job/digesting.h"
#include "present/catalogue.h"
#include "present/wording.h"
#include "saved/saved_writer.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

struct ReduceFlags {
    std::string path;
    OutputOptions output;
    std::string shard;
    unsigned threads = 0;
};

/// Whether `file` is a sound digest of files of that size. Throws if it is another saved run, which must stay.
bool isDigestOf(const Path& file, const CaptureSource& source, Progress& progress)
{
    if (std::error_code ignored; !std::filesystem::exists(file, ignored))
        return false;
    try {
        const RunSource run = findRuns(file, progress).front();
        const NewCapture capture = readCapture(run, 0, {}, progress);
        if (!run.captures.front().digestedBytes)
            throw OutputError(Message("reduce.not-a-digest", file.string()));
        return run.captures.front().digestedBytes == source.bytes() &&
               std::ranges::none_of(capture->problems, [](const Problem& problem) {
                   return problem.kind == ProblemKind::Unreadable;
               });
    } catch (const InputError&) {
        return false;
    }
}

/// Of a rank that cannot be read, it holds the reason.
NewCapture digestOrFailure(const RunSource& run, std::size_t index, Progress& progress)
{
    try {
        return digestOf(readCapture(run, index, {}, progress));
    } catch (const InputError& error) {
        const CaptureSource& source = run.captures[index];
        const auto failed = std::make_shared<Capture>();
        failed->format = "digest";
        failed->path = source.path.string();
        failed->rank = source.rank;
        failed->problems.push_back(
            {.kind = ProblemKind::Unreadable, .file = source.path.string(), .detail = error.message});
        return failed;
    }
}

RunSource onlyRunAt(const std::string& path, Progress& progress)
{
    std::vector<RunSource> runs = findRuns(path, progress);
    if (runs.size() > 1)
        throw UsageError(printable(translate("reduce.several-runs", path, runs.size())));
    if (holdsOnlyAttachments(runs.front()))
        throw InputError("reduce.no-profile", path);
    return std::move(runs.front());
}

Exit executeReduce(const ReduceFlags& flags, const Console& console)
{
    if (flags.output.isStandard())
        throw UsageError(translate("usage.needs-folder"));
    const Shard shard = parseShard(flags.shard);
    setThreadCount(flags.threads);
    Progress progress;
    const RunSource run = onlyRunAt(flags.path, progress);
    const Path folder = flags.output.file;
    std::error_code error;
    if (std::filesystem::create_directories(folder, error); error)
        throw OutputError(Message("error.unwritable", folder.string(), error.message()));
    for (const Problem& problem : shard.index == 0 ? std::span(run.lost) : std::span<const Problem>())
        console.err << printable(describe(problem)) << '\n';

    int written = 0;
    int kept = 0;
    int damaged = 0;
    for (std::size_t index = 0; index < run.captures.size(); ++index) {
        const CaptureSource& source = run.captures[index];
        const std::size_t number = source.rank ? *source.rank : index;
        if (!shard.takes(number) || source.digestedBytes)
            continue;
        const Path file = folder / fmt::format("rank-{:05}.digest.npuscope", number);
        if (isDigestOf(file, source, progress)) {
            ++kept;
            continue;
        }
        const NewCapture digest = digestOrFailure(run, index, progress);
        for (const Problem& problem : digest->problems)
            console.err << printable(describe(problem)) << '\n';
        // Without it, a job whose last digests are missing would pass for a smaller one.
        if (source.rank)
            digest->leastWorldSize =
                std::max(digest->leastWorldSize.value_or(0), run.captures.back().rank.value_or(0) + 1);
        OutputFile output(file);
        writeDigest(*digest, source.bytes(), progress, [&](std::string_view bytes) { output.write(bytes); });
        output.commit();
        ++(digest->format == "digest" ? damaged : written);
    }
    console.out << printable(translate("reduce.done", folder.string(), written, kept, damaged)) << '\n';
    return Exit::Done;
}

CommandAction declareReduce(CLI::App& parser, const WindowCommands&)
{
    const auto flags = std::make_shared<ReduceFlags>();
    parser.add_option("PATH", flags->path, "The folder that holds the ranks' profiles")->required();
    parser.add_option("-o,--output", flags->output.file, "The folder to write the digests to")->required();
    parser.add_option("--shard", flags->shard,
                      "Only this task's share of the ranks: I/N, slurm, mpi, volcano or torchrun");
    parser
        .add_option("--threads", flags->threads,
                    "Threads to read with; by default one for each core, up to eight")
        ->check(CLI::Range(1, 64));
    return actionOf(executeReduce, flags);
}

} // namespace

extern const Command reduceCommand{.name = "reduce",
                                   .description =
                                       "Write a small digest of each rank, for a job too large to copy",
                                   .example = "JOB_DIR -o digests --shard slurm",
                                   .declare = declareReduce};

} // namespace npuscope
