#pragma once

#include "store/capture.h"

// The one rule for where in the program a host call was made. Follow `callerOf` outwards from the call. The
// stack that was recorded with the op that the model called comes first, since it has the lines of the calls.
// If it has no frame of the model, the traced Python functions on the way are the stack.

namespace npuscope {

/// The slice around `slice` or, for a node of the backward pass, its forward op. False if there is none.
SliceRef callerOf(const Capture& capture, SliceRef slice);

/// For each of `calls`, the id of its recorded stack, or `None`. Equal stacks have equal ids. Stacks that were
/// not read before are unpacked on all cores.
std::vector<StringId> recordedStacksOf(const Capture& capture, std::span<const SliceRef> calls);

/// Looks at some hundred launches, from all over the capture.
bool hasRecordedStacks(const DeviceRef& device);

/// The frames of a recorded stack, innermost first.
std::vector<std::string> framesOf(const Capture& capture, StringId stack);

/// Whether a frame lies outside the framework and Python's own library.
bool isModelFrame(std::string_view frame);

struct CallStack {
    /// Innermost first.
    std::vector<std::string> frames;
    /// The index of the innermost frame of the model, which is the call site.
    std::optional<std::size_t> modelFrame;
    /// Whether the call is in the backward pass and has the call site of its forward op.
    bool isOfForwardOp = false;
    /// Whether each line number is that of the call. A traced function has one number for all its lines.
    bool hasCallLines = false;
};

/// The whole stack of one call. It is empty if none was recorded.
CallStack callStackOf(const Capture& capture, SliceRef call);

} // namespace npuscope
