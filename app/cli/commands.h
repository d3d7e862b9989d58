#pragma once

#include "cli/input.h"
#include "cli/output.h"
#include "device/hotspots.h"

namespace npuscope {

struct HotspotOptions {
    std::string by = "type";
    std::string unit;
    std::string filter;
    std::optional<std::int64_t> step;
    std::optional<int> top;
};

// Each throws `UsageError`, `InputError` or `OutputError`.

void runSummary(const InputOptions& input, const OutputOptions& output, const Console& console);
void runDiagnose(const InputOptions& input, const OutputOptions& output, const Console& console);
void runHotspots(const InputOptions& input, const HotspotOptions& options, const OutputOptions& output,
                 const Console& console);
/// The ops behind the rows that `runHotspots` would give, longest first.
void runCalls(const InputOptions& input, const HotspotOptions& options, const OutputOptions& output,
              const Console& console);
void runConvert(const InputOptions& input, const OutputOptions& output, const Console& console);
/// Fails the gate if there is a target and the typical step misses it.
Exit runSteps(const InputOptions& input, const OutputOptions& output, const Console& console);

/// The index of the step with that number. Throws `UsageError` unless its ops were recorded.
std::size_t coveredStep(const Device& device, std::int64_t number, const std::string& path);

} // namespace npuscope
