#pragma once

#include "cli/console.h"
#include "device/device_figures.h"
#include "discovery/find_runs.h"

namespace npuscope {

struct InputOptions {
    std::string path;
    std::optional<int> rank;
    std::optional<int> device;
    /// Logs, monitors and side files to attach.
    std::vector<std::string> with;
    RunOptions options;
};

struct Input {
    Run run;
    RunSource source;
};

/// The one run at `input.path`, with its problems written to the console. Of a job whose ranks show
/// without reading it, only the chosen rank is read. Throws `UsageError` if there are several runs, and
/// `OutputError` if `output` is one of the run's files.
Input readInput(const InputOptions& input, const std::string& output, const Console& console,
                OtherRanks others);

/// The devices that `input` chooses; all if it names none. Throws `UsageError` if there is no such device.
std::vector<DeviceRef> chooseDevices(const Run& run, const InputOptions& input);

} // namespace npuscope
