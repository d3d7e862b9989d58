#include "ascend/export/export_files.h"

#include "base/strings.h"
#include "io/folder.h"
#include "io/numbers.h"
#include <set>
#include <tuple>

namespace npuscope {
namespace {

struct ExportStem {
    std::string_view stem;
    std::string_view extension;
    ExportKind kind;
};

constexpr ExportStem exportStems[] = {
    {"op_summary", ".csv", ExportKind::OpTable},
    {"kernel_details", ".csv", ExportKind::OpTable},
    {"msprof", ".json", ExportKind::Trace},
    {"trace_view", ".json", ExportKind::Trace},
    {"task_time", ".json", ExportKind::PartialTrace},
    {"hccl", ".json", ExportKind::PartialTrace},
    {"step_trace", ".json", ExportKind::StepTrace},
    {"step_trace", ".csv", ExportKind::StepTable},
    {"task_time", ".csv", ExportKind::TaskTimes},
    {"memory_record", ".csv", ExportKind::MemoryRecords},
    {"operator_memory", ".csv", ExportKind::Allocations},
    {"npu_mem", ".csv", ExportKind::ProcessMemory},
    {"npu_module_mem", ".csv", ExportKind::ComponentMemory},
    {"communication", ".json", ExportKind::Transfers},
    {"communication_matrix", ".json", ExportKind::Links},
};

/// `suffix` is empty, or numbers and `slice_<n>`, each after an underscore.
bool parseNameSuffix(std::string_view suffix, ExportName& name)
{
    constexpr std::size_t timeDigits = 14;
    const std::vector<std::string_view> parts = split(suffix, '_');
    for (std::size_t index = 1; index < parts.size(); ++index) {
        const bool isSlice = parts[index] == "slice" && index + 1 < parts.size();
        if (isSlice)
            ++index;
        const std::optional<std::uint64_t> number = parseUnsigned(parts[index]);
        if (!number)
            return false;
        if (isSlice)
            name.slice = number;
        else if (parts[index].size() >= timeDigits)
            name.exportTime = number;
        else
            name.numbers.push_back(*number);
    }
    return parts.front().empty();
}

} // namespace

std::optional<int> ExportName::device() const
{
    // A single number names the device only if an export time follows it.
    if (numbers.size() < (exportTime ? 1U : 2U))
        return std::nullopt;
    return parseIndex(std::to_string(numbers.front()));
}

std::optional<ExportName> parseExportName(const Path& file)
{
    const std::string whole = lowered(nameOf(file));
    std::string_view text = whole;
    if (text.ends_with(".gz") || text.ends_with(".zst"))
        text = text.substr(0, text.rfind('.'));
    for (const auto& [stem, extension, kind] : exportStems) {
        ExportName name{kind, std::string(stem)};
        if (text.starts_with(stem) && text.ends_with(extension) &&
            parseNameSuffix(text.substr(stem.size(), text.size() - stem.size() - extension.size()), name))
            return name;
    }
    return std::nullopt;
}

std::span<const Path> ExportFiles::operator[](ExportKind kind) const
{
    const auto found = byKind.find(kind);
    return found == byKind.end() ? std::span<const Path>() : found->second;
}

bool ExportFiles::hasContent() const
{
    return !byKind.empty() && byKind.begin()->first <= ExportKind::TaskTimes;
}

std::vector<ExportFiles> groupExportFiles(std::span<const Path> files, std::optional<int> device)
{
    using Part = std::tuple<ExportKind, std::string, std::vector<std::uint64_t>>;
    using Slices = std::map<std::optional<std::uint64_t>, std::pair<ExportName, Path>>;
    std::map<Part, Slices> parts;
    for (const Path& file : files) {
        if (const std::optional<ExportName> name = parseExportName(file)) {
            const auto [entry, isNew] =
                parts[{name->kind, name->stem, name->numbers}].try_emplace(name->slice, *name, file);
            if (!isNew && name->exportTime > entry->second.first.exportTime)
                entry->second = {*name, file};
        }
    }

    std::map<std::optional<int>, ExportFiles> groups;
    std::map<std::pair<std::optional<int>, ExportKind>, std::string> stems;
    for (auto& [part, slices] : parts) {
        // One export was cut into slices and the other was not: the later one stays.
        if (slices.size() > 1 && !slices.begin()->first) {
            const bool wholeIsLater =
                slices.begin()->second.first.exportTime > slices.rbegin()->second.first.exportTime;
            std::erase_if(slices, [&](const auto& slice) { return slice.first.has_value() == wholeIsLater; });
        }
        for (const auto& [slice, entry] : slices) {
            const auto& [name, file] = entry;
            const std::optional<int> id = device ? device : name.device();
            // `kernel_details` and `op_summary` hold the same ops, as do the two traces.
            if (name.kind != ExportKind::PartialTrace &&
                stems.try_emplace({id, name.kind}, name.stem).first->second != name.stem)
                continue;
            groups[id].device = id;
            groups[id].byKind[name.kind].push_back(file);
        }
    }
    std::vector<ExportFiles> result;
    result.reserve(groups.size());
    for (auto& [id, group] : groups)
        result.push_back(std::move(group));
    return result;
}

std::vector<Problem> missingIterations(const ExportFiles& files)
{
    // The key is the device and the model.
    using Iterations = std::map<std::vector<std::uint64_t>, std::set<std::uint64_t>>;
    Iterations ofAny;
    std::map<std::pair<ExportKind, std::string>, std::pair<Path, Iterations>> byStem;
    for (const auto& [kind, paths] : files.byKind) {
        for (const Path& file : paths) {
            const std::optional<ExportName> name = parseExportName(file);
            if (!name || name->numbers.size() < 2)
                continue;
            const std::vector model(name->numbers.begin(), name->numbers.end() - 1);
            ofAny[model].insert(name->numbers.back());
            byStem.try_emplace({kind, name->stem}, file, Iterations())
                .first->second.second[model]
                .insert(name->numbers.back());
        }
    }
    std::vector<Problem> problems;
    for (const auto& [stem, own] : byStem) {
        // Each file of steps has them all, and partial timelines only stand in for a whole one.
        if (stem.first != ExportKind::OpTable && stem.first != ExportKind::Trace &&
            (stem.first != ExportKind::PartialTrace || !files[ExportKind::Trace].empty()))
            continue;
        for (const auto& [model, present] : own.second) {
            std::vector<std::string> missing;
            for (const std::uint64_t iteration : ofAny[model]) {
                if (!present.contains(iteration))
                    missing.push_back(std::to_string(iteration));
            }
            if (!missing.empty())
                problems.push_back(
                    {.kind = ProblemKind::Unreadable,
                     .file = own.first.string(),
                     .count = missing.size(),
                     .detail = Message("export.missing-iterations", own.first.parent_path().string(),
                                       stem.second + own.first.extension().string(), listOf(missing))});
        }
    }
    return problems;
}

} // namespace npuscope
