#pragma once

#include "base/string_pool.h"

namespace npuscope {

// What the names of ops, calls and frames tell. The producers' words are in `resources/knowledge/names.json`.

enum class NameTrait : std::uint8_t {
    /// An op type that waits for data. It runs on the AI CPU by design.
    InputOp,
    /// An op type that multiplies matrices, which mixed precision speeds up.
    MatrixOp,
    CastOp,
    /// An op type that only changes a layout.
    LayoutOp,
    /// An op type that runs on the AI CPU beside the cores, by design.
    HiddenOp,
    /// What an importer calls an op whose record does not say what ran.
    UnnamedOp,
    /// An op, call or node of the backward pass.
    Backward,
    Optimizer,
    /// A call whose first input is a table and whose second holds the tokens.
    EmbeddingCall,
    /// A call whose first input starts with the batch.
    BatchedCall,
    /// A call whose first input ends with the features. The sizes before them may be in any order.
    LinearCall,
    /// The outermost scope of all gradient nodes.
    GradientRoot,
    /// A scope that holds the gradient of the node that it is named after.
    NodeGradient,
    /// A scope that is like `NodeGradient`, unless it is the outermost one.
    InnerGradient,
    /// A Python frame outside the user's model.
    LibraryFrame,
    AmdDevice,
    /// A kernel or op type that exchanges data with other ranks. Units, families and findings all go by this.
    CollectiveOp,
    /// An error that the vendor's runtime reported, as opposed to Python.
    RuntimeErrorText,
    /// An error in a kernel, which shows only at a later call.
    KernelFaultText,
    /// A call that is one of the framework's own ops, not a range or a function around some.
    LibraryOp,
    /// A host call that copies between the host and the device.
    HostCopy,
    GarbageCollection,
    /// An op that reads or writes rows of a table by their numbers.
    TableLookup,
    /// An op of a softmax or a cross entropy.
    LossOp,
    /// A word of a C++ signature that tells nothing about its kernel.
    SignatureFiller,
    /// A word of a C++ signature that names the type of the elements.
    SignatureElement,
    /// A function that runs whatever its template arguments say.
    KernelWrapper,
    /// A framework op of the backward pass.
    BackwardCall,
    /// A task on a stream that records an event.
    EventRecordTask,
    /// A task on a stream that waits for an event.
    EventWaitTask,
    /// A copy that is drawn on a stream and is no op.
    CopyTask,
    /// A host call that makes a stream wait for another.
    StreamWaitCall,
    /// A synchronize that waits for one event, and not for whole streams.
    EventSynchronize,
    /// A framework op that waits for the device if its tensor is there.
    MayWaitCall,
    /// A region that a compiler made of the model, or one of its kernels.
    CompiledCode,
    /// An op that runs on the AI CPU in order to move data between devices.
    TransferOp,
    /// A collective that sends tokens to their experts, or back.
    ExpertExchange,
    /// The forward op of a softmax.
    SoftmaxOp,
    /// A GPU kernel that multiplies in float32 without tensor cores.
    PlainFloat32Kernel,
    /// An op that takes a slice of a tensor, or joins tensors.
    SlicingOp,
    /// A host call that launches all tasks of a captured graph.
    GraphLaunch,
    /// The last five tell what a copy does.
    CopyToDevice,
    CopyToHost,
    CopyOnDevice,
    PageableCopy,
    PinnedCopy,
};

/// Matches a pattern: use `namesWith` for the names of many ops.
bool nameHas(NameTrait trait, std::string_view name);

/// `nameHas` by string id, matched once for each distinct name.
inline auto namesWith(NameTrait trait, const StringPool& strings)
{
    return PerString(strings, [trait](std::string_view name) { return nameHas(trait, name); });
}

/// Versions and vendors name a few framework ops differently.
std::string_view commonCallName(std::string_view call);

/// Removes the number that a compiler gives a node anew each time.
std::string_view withoutOpNumber(std::string_view node);

/// "gradients/net/conv1/Conv2D_grad/X" and "net/conv1/Conv2D" both give "net" and "conv1".
std::vector<std::string_view> forwardScopesOf(std::string_view node);

/// "Linear_3" for the slice of that module.
std::string_view moduleName(std::string_view slice);

/// Removes the number that tells a layer from its like: "Linear_3" gives "Linear".
std::string foldedName(std::string_view layer);

/// Removes the layer that Ascend puts before a runtime call: "AscendCL@aclrtMemcpy" gives "aclrtMemcpy".
std::string_view withoutRuntimeLayer(std::string_view call);

/// Removes the folders above a frame's package, which say nothing about the model.
std::string_view shortFrameName(std::string_view frame);

} // namespace npuscope
