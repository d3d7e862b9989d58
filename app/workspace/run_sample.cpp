#include "workspace/run_sample.h"

#include "discovery/find_runs.h"
#include "io/text_source.h"
#include "trace/trace_sample.h"

namespace npuscope {

std::optional<SampleAnswer> sampleRun(const RunSource& source, std::uint64_t leastBytes, Progress& progress)
{
    const CaptureSource& first = source.captures.front();
    if (!first.loneTrace)
        return std::nullopt;
    const Path trace = source.mounts.onDisk(*first.loneTrace);
    const std::uint64_t bytes = sizeOf(trace);
    try {
        if (bytes < leastBytes || !isPlainText(trace))
            return std::nullopt;
        RunSource sampled = source;
        sampled.captures.front().read = [&](const ReadContext&) {
            return first.read({.progress = progress, .samplesTraces = true});
        };
        return askSample(source.name, readCapture(sampled, 0, {}, progress),
                         static_cast<double>(bytesOfSample(bytes)) / static_cast<double>(bytes),
                         source.captures.size() > 1);
    } catch (const InputError&) {
        // The fault may lie with the cuts. If it lies with the file, reading all of it will tell.
        return std::nullopt;
    }
}

} // namespace npuscope
