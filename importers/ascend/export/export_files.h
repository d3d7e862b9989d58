#pragma once

#include "io/input_error.h"
#include "store/op_table.h"
#include "store/problem.h"

#include <map>
#include <optional>
#include <span>

namespace npuscope {

enum class ExportKind : std::uint8_t {
    OpTable,
    Trace,
    PartialTrace,
    StepTrace,
    StepTable,
    TaskTimes,
    MemoryRecords,
    Allocations,
    ProcessMemory,
    ComponentMemory,
    Transfers,
    Links
};

/// What an exporter's file name says: `op_summary_slice_1_20240101120000.csv`, `msprof_0_2_1.json`.
struct ExportName {
    ExportKind kind{};
    /// The name without its numbers and extension, such as "op_summary".
    std::string stem;
    /// Device, model and iteration, in the layout of 2021 to 2023.
    std::vector<std::uint64_t> numbers;
    std::optional<std::uint64_t> slice;
    std::optional<std::uint64_t> exportTime;

    std::optional<int> device() const;
    /// Whether other files of its stem continue it, as opposed to being other exports.
    bool isPart() const { return slice || numbers.size() >= 2; }
};

std::optional<ExportName> parseExportName(const Path& file);

/// The files that describe one device or, from late 2023, all.
struct ExportFiles {
    std::optional<int> device;
    /// Parts are in numeric order.
    std::map<ExportKind, std::vector<Path>> byKind;

    std::span<const Path> operator[](ExportKind kind) const;
    /// Whether there is a file that could hold ops or steps.
    bool hasContent() const;
};

/// Sorts the files with export names by device and kind. Of repeated exports it takes the latest.
/// `device` overrides the one in the names.
std::vector<ExportFiles> groupExportFiles(std::span<const Path> files, std::optional<int> device);

/// In the layout with a file for each iteration, reports the iterations that one kind of file lacks and another
/// kind has.
std::vector<Problem> missingIterations(const ExportFiles& files);

} // namespace npuscope
