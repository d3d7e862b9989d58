#include "frameworks/slice_roles.h"

#include "base/keys.h"
#include "base/parallel.h"
#include "base/text_values.h"
#include "frameworks/pytorch_calls.h"

namespace npuscope {

namespace {

SliceRole roleOfName(std::string_view name)
{
    using enum SliceRole;
    constexpr std::pair<std::string_view, SliceRole> starts[] = {
        {profilerStepPrefix, StepMark},
        {"nn.Module: ", Module},
        {"enumerate(DataLoader)", Loader},
        {"IteratorGetNext", Loader},
        {"autograd::engine::evaluate_function", Backward},
        {"Optimizer.step#", Optimizer},
        {"AscendCL@aclopCompileAndExecute", Compile},
        {"AscendCL@aclrtSynchronize", Synchronize},
        {"cudaDeviceSynchronize", Synchronize},
        {"cudaStreamSynchronize", Synchronize},
        {"cudaEventSynchronize", Synchronize},
        {"hipDeviceSynchronize", Synchronize},
        {"hipStreamSynchronize", Synchronize},
        {"hipEventSynchronize", Synchronize}};
    return valueWhere(starts, [&](std::string_view start) { return name.starts_with(start); }).value_or(None);
}

SliceRole roleOfCategory(std::string_view category)
{
    if (category == "python_function")
        return SliceRole::Frame;
    if (category == "Dataloader")
        return SliceRole::Loader;
    if (category == "user_annotation")
        return SliceRole::UserRange;
    if (category == "enqueue")
        return SliceRole::Enqueue;
    return isFrameworkOpCategory(category) ? SliceRole::FrameworkOp : SliceRole::None;
}

void markLaunches(Capture& capture, const OptionalColumn<SliceRef>& calls)
{
    for (const SliceRef call : calls.values()) {
        if (call && capture.tracks[call.track].slices.role[call.row] == SliceRole::None)
            capture.tracks[call.track].slices.role.set(call.row, SliceRole::Launch);
    }
}

} // namespace

void assignSliceRoles(Capture& capture, const Progress& progress)
{
    if (capture.tracks.empty())
        return;
    const std::vector<SliceRole> byName = valuesOfTexts(capture.strings, roleOfName);
    const std::vector<SliceRole> byCategory = valuesOfTexts(capture.strings, roleOfCategory);
    forEachInParallel(capture.tracks.size(), [&](std::size_t index) {
        progress.stopIfCancelled();
        SliceTable& slices = capture.tracks[index].slices;
        slices.findParents();
        if (capture.tracks[index].device)
            return;
        std::vector<SliceRole>& roles = slices.role.values();
        roles.resize(slices.size());
        for (Row row = 0; row < slices.size(); ++row) {
            const SliceRole named = byName[indexOf(slices.name[row])];
            roles[row] = named != SliceRole::None ? named : byCategory[indexOf(slices.category[row])];
        }
    });
    for (const Device& device : capture.devices) {
        markLaunches(capture, device.ops.launch);
        markLaunches(capture, device.ops.runtimeCall);
    }
}

} // namespace npuscope
