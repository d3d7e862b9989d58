#include "cli/command.h"
#include "cli/digest_folder.h"
#include "cli/output.h"
#include "cli/shard.h"
#include "discovery/find_runs.h"
#include "job/digesting.h"
#include "logs/attach.h"
#include "present/wording.h"
#include "remote/remote_runs.h"
#include "saved/saved_checks.h"
#include "saved/sections.h"

namespace npuscope {

namespace {

struct ReduceFlags {
    std::string path;
    OutputOptions output;
    std::string shard;
};

/// A digest that would be refused on opening must not pass for a written one.
NewCapture checkedDigestOf(const CapturePtr& whole, const Path& path, const Progress& progress)
{
    try {
        NewCapture digest = digestOf(whole, progress);
        checkSaved(*digest);
        return digest;
    } catch (const DamagedSave&) {
        throw InputError("error.endless-times", path);
    }
}

/// For a rank that cannot be read, the result holds only the reason.
NewCapture digestOrFailure(const RunSource& run, std::size_t index, Progress& progress)
{
    const CaptureSource& source = run.captures[index];
    try {
        return checkedDigestOf(readCapture(run, index, {}, progress), source.path, progress);
    } catch (const InputError& error) {
        const auto failed = std::make_shared<Capture>();
        failed->format = "digest";
        failed->path = source.path.string();
        failed->rank = source.rank;
        failed->problems.push_back(
            {.kind = ProblemKind::Unreadable, .file = source.path.string(), .detail = error.message});
        return failed;
    }
}

RunSource onlyRunAt(const std::string& path, const Console& console, Progress& progress)
{
    if (path == "-")
        throw UsageError(Message("reduce.needs-path"));
    std::vector<RunSource> runs =
        findRunsAnywhere(path, progress, {[&](const Message& said) { console.warn(said); }});
    if (runs.size() > 1)
        throw UsageError(Message("reduce.several-runs", path, runs.size()));
    if (holdsOnlyAttachments(runs.front()))
        throw InputError("reduce.no-profile", path);
    return std::move(runs.front());
}

Exit executeReduce(const ReduceFlags& flags, const Console& console)
{
    if (flags.output.isStandard())
        throw UsageError(Message("usage.needs-folder"));
    const Shard shard = parseShard(flags.shard);
    Progress progress;
    const RunSource run = onlyRunAt(flags.path, console, progress);
    DigestFolder folder(flags.output.file);
    if (shard.index == 0) {
        for (const Problem& problem : run.lost)
            console.err << textLines({describe(problem)}, console.translate);
    }

    int written = 0;
    int kept = 0;
    int damaged = 0;
    Exit exit = Exit::Done;
    for (std::size_t index = 0; index < run.captures.size(); ++index) {
        const CaptureSource& source = run.captures[index];
        const std::size_t number = source.rank ? *source.rank : index;
        if (!shard.takes(number) || source.digestOrigin)
            continue;
        const DigestFolder::Entry entry = folder.entryOf(number);
        const DigestOrigin origin = originOf(source);
        // The state of files on a server is not known here.
        if (!run.isReadOnServer() && entry.isCurrent(origin)) {
            ++kept;
            continue;
        }
        const NewCapture digest = digestOrFailure(run, index, progress);
        for (const Problem& problem : digest->problems)
            console.err << textLines({describe(problem)}, console.translate);
        // Without it, a job whose last digests are missing would pass for a smaller one.
        if (source.rank)
            digest->leastWorldSize =
                std::max(digest->leastWorldSize.value_or(0), run.captures.back().rank.value_or(0) + 1);
        if (folder.store(entry, *digest, origin)) {
            ++(isFailureRecord(*digest) ? damaged : written);
        } else {
            console.err << textLines({Message("reduce.kept-sound", entry.file.string(), source.path.string())},
                                     console.translate);
            ++kept;
            exit = Exit::Unreadable;
        }
    }
    Message done("reduce.done", flags.output.file, written, kept, damaged);
    if (!flags.shard.empty())
        done = Message("reduce.of-shard", shard.index, shard.count, done);
    console.out << textLines({done}, console.translate);
    return exit;
}

void addReduceFlags(CLI::App& parser, ReduceFlags& flags)
{
    parser.add_option("PATH", flags.path, "help.reduce-path")->required();
    parser.add_option("-o,--output", flags.output.file, "help.reduce-output")->required();
    parser.add_option("--shard", flags.shard, "help.shard");
}

} // namespace

extern const Command reduceCommand =
    commandOf("reduce", "JOB_DIR -o digests --shard slurm", addReduceFlags, executeReduce);

} // namespace npuscope
