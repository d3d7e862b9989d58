#pragma once

#include "trace/launch_links.h"

namespace npuscope {

inline constexpr std::string_view profilerStepPrefix = "ProfilerStep#";

/// The PyTorch op around each of some launches: the outermost `aten::` or `c10d::` one, which the model called,
/// else the innermost.
class PyTorchCalls {
public:
    /// It touches no op, so another thread may still be adding them. `launches` must outlive it.
    PyTorchCalls(TraceTracks& tracks, std::span<const Launch> launches);

    /// Gives each op its framework's op. An op with no `launch` yet gets the innermost as that.
    /// `alongside` runs while the columns of the framework's op are filled.
    void link(const std::function<void()>& alongside = [] {});
    /// Visits each launch that lies in an op with a formula, and the innermost such op, lane by lane in time
    /// order.
    void forEachWithFormula(const std::function<void(const Launch&, Row)>& visit) const;

private:
    static constexpr Row noCall = std::numeric_limits<Row>::max();

    /// The PyTorch ops around one launch, as rows of its lane.
    struct CallsAround {
        /// The index of the launch.
        Row launch = 0;
        Row innermost = noCall;
        /// The one that the model called.
        Row called = noCall;
        Row withFormula = noCall;
    };

    struct LaunchesOfLane {
        std::vector<CallsAround> calls;
        /// The inputs that each `RawLane::detail` of a called op spells.
        tsl::robin_map<StringId, TensorList> inputs;
    };

    bool isMuchWork() const { return m_launches.size() > 10'000; }
    /// Puts the lane's launches in order of time and finds their calls. It drops those that have none, and
    /// leaves the `inputs` unparsed.
    void findCalls(std::size_t index);
    void fillColumns() const;

    TraceTracks& m_tracks;
    std::span<const Launch> m_launches;
    std::vector<LaunchesOfLane> m_lanes;
};

bool isFrameworkOpCategory(std::string_view category);

/// `Input Dims` of Kineto ("[[32,9216],[4096]]") or torch_npu ("32,9216;\r\n4096") as "32,9216;4096".
std::string shapesFromInputDims(std::string_view dims);

/// `Input type` of Kineto (["c10::Half", "Scalar"]) or torch_npu ("c10::Half;\r\nScalar") as "float16;Scalar".
std::string typesFromInputType(std::string_view types);

/// For a capture that was saved without `frameworkInputTypes`: takes them from the arguments of the calls.
void recoverFrameworkInputTypes(Capture& capture);

} // namespace npuscope
