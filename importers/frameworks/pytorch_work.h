#pragma once

#include "trace/launch_links.h"

namespace npuscope {

/// Gives a GPU's kernels the work of the PyTorch ops that launched them. A kernel's own shapes are not
/// recorded.
class PyTorchWork {
public:
    explicit PyTorchWork(TraceTracks& tracks);

    /// `row` is the innermost op with a formula around the launch. Launches come lane by lane, in time order.
    void add(const Launch& launch, Row row);
    /// After the last.
    void finish() { settleCall(); }

private:
    /// The number for `OpTable::work`.
    std::uint32_t workNumber(bool isShortFloat32);
    void settleCall();

    TraceTracks& m_tracks;
    PerString<bool (*)(std::string_view)> m_multiplies;
    PerString<bool (*)(std::string_view)> m_isShortFloat32;
    /// The call whose kernels are being collected.
    SliceRef m_call;
    Device* m_device = nullptr;
    std::vector<Row> m_kernels;
    /// For each device, by the name and the inputs of a call.
    std::map<const Device*, std::array<NumberMap<std::uint32_t>, 2>> m_numbers;
};

} // namespace npuscope
