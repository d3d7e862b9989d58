#include "snapshot/snapshot_stacks.h"

#include "base/strings.h"
#include "host/call_sites.h"
#include "io/text_source.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

MemoryPhase phaseOfFrame(std::string_view file, std::string_view function)
{
    if (contains(file, "torch/optim/") || contains(file, "torch_npu/optim/") ||
        (function == "step" && containsNoCase(file, "optim")))
        return MemoryPhase::Optimizer;
    if (contains(function, "autograd::Engine::") || (function == "backward" && file.ends_with(".py")) ||
        function == "_engine_run_backward")
        return MemoryPhase::Backward;
    return file.ends_with("nn/modules/module.py") && function == "_call_impl" ? MemoryPhase::Forward
                                                                              : MemoryPhase::Unknown;
}

} // namespace

SnapshotStacks::SnapshotStacks(const SnapshotRecords& records, MemorySnapshot& snapshot)
    : m_records(records), m_snapshot(snapshot), m_frames(records.frames().size()),
      m_stacks(records.frameListCount())
{
}

const SnapshotStacks::KnownFrame& SnapshotStacks::knownFrame(std::uint32_t frame)
{
    constexpr std::size_t longestName = 1024;
    if (m_frames[frame])
        return *m_frames[frame];
    const SnapshotRecords::Frame& record = m_records.frames()[frame];
    const std::string file = replaced(m_records.texts()[record.file].substr(0, longestName), "\\", "/");
    const std::string_view function = m_records.texts()[record.function].substr(0, longestName);
    KnownFrame& known = m_frames[frame].emplace(KnownFrame{.phase = phaseOfFrame(file, function)});
    m_namesTorchNpu = m_namesTorchNpu || contains(file, "torch_npu");
    // The frames of C++ have another extension, or no file at all. A notebook's cell has no extension.
    const bool isPython = file.ends_with(".py") || file.starts_with("<ipython-input");
    std::string text = decodeText(fmt::format("{}({}): {}", file, record.line, function));
    if (isPython && (file.starts_with('<') || isModelFrame(text))) {
        known.ofModel = static_cast<std::uint32_t>(m_snapshot.frames.size());
        m_snapshot.frames.push_back(std::move(text));
    }
    return known;
}

std::uint32_t SnapshotStacks::indexOf(SnapshotRecords::FrameList list)
{
    if (m_stacks[list])
        return *m_stacks[list];
    SnapshotStack stack;
    for (const std::uint32_t frame : m_records.framesOf(list)) {
        const KnownFrame& known = knownFrame(frame);
        if (known.ofModel)
            stack.frames.push_back(*known.ofModel);
        // The later phase wins, since a backward pass may run forward ops again.
        stack.phase = std::max(stack.phase, known.phase);
    }
    m_snapshot.stacks.push_back(std::move(stack));
    return m_stacks[list].emplace(static_cast<std::uint32_t>(m_snapshot.stacks.size() - 1));
}

} // namespace npuscope
