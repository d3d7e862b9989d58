#include "host/call_sites.h"

#include "base/loose_json.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "ops/names.h"

#include <map>

namespace npuscope {

namespace {

/// The framework op that the model called to get to a host call. Its arguments hold the call's stack.
struct CalledOp {
    SliceRef slice;
    ArgsId args = ArgsId::None;
    bool isForwardOp = false;
};

/// Finds the outermost of the framework's ops around `call`, up to the nearest Python call.
template <class Test>
CalledOp calledOpOf(const Capture& capture, SliceRef call, Test& isLibraryOp)
{
    CalledOp called;
    for (SliceRef at = call; at; at = callerOf(capture, at)) {
        const SliceTable& slices = capture.tracks[at.track].slices;
        const SliceRole role = slices.role[at.row];
        if (isPythonCall(role))
            break;
        if (role == SliceRole::Backward) {
            called = {.isForwardOp = true};
        } else if (role == SliceRole::FrameworkOp &&
                   (called.args == ArgsId::None || isLibraryOp(slices.name[at.row]))) {
            called.slice = at;
            called.args = slices.args[at.row];
        }
    }
    return called;
}

std::vector<CalledOp> calledOpsOf(const Capture& capture, std::span<const SliceRef> calls)
{
    auto isLibraryOp = namesWith(NameTrait::LibraryOp, capture.strings);
    std::vector<CalledOp> called;
    called.reserve(calls.size());
    for (const SliceRef call : calls)
        called.push_back(calledOpOf(capture, call, isLibraryOp));
    return called;
}

/// A stack that it finds goes into the capture's cache, so that no later question depends on a sample.
bool sampleHasStack(const Capture& capture, std::span<const CalledOp> ops)
{
    constexpr std::size_t samples = 48;
    ArgsCursor cursor(capture.args);
    for (std::size_t index = 0; index < ops.size(); index += ops.size() / samples + 1) {
        if (const std::string_view text = cursor.rawValue(ops[index].args, callStackArgument); !text.empty()) {
            const std::scoped_lock lock(capture.stacks.mutex);
            capture.stacks.texts.intern(text);
            return true;
        }
    }
    return false;
}

/// Adds the stacks of `ops` to the capture's cache. They are sorted by their arguments, so that each block of
/// arguments is unpacked once.
void readStacks(const Capture& capture, std::span<const CalledOp> ops)
{
    constexpr std::size_t batchSize = 1024;
    StackCache& cache = capture.stacks;
    std::vector<StringId> stacks(ops.size());
    forEachInParallel((ops.size() + batchSize - 1) / batchSize, [&](std::size_t batch) {
        ArgsCursor cursor(capture.args);
        // A batch has few different stacks, so it seldom needs the lock.
        std::map<std::string, StringId, std::less<>> seen;
        const std::size_t end = std::min(ops.size(), (batch + 1) * batchSize);
        for (std::size_t index = batch * batchSize; index < end; ++index) {
            const std::string_view text = cursor.rawValue(ops[index].args, callStackArgument);
            auto known = seen.find(text);
            if (known == seen.end()) {
                const std::scoped_lock lock(cache.mutex);
                known = seen.emplace(text, cache.texts.intern(text)).first;
            }
            stacks[index] = known->second;
        }
    });
    const std::scoped_lock lock(cache.mutex);
    for (std::size_t index = 0; index < ops.size(); ++index) {
        const SliceRef op = ops[index].slice;
        cache.ofSlice[op.track].set(op.row, static_cast<std::uint32_t>(stacks[index]) + 1);
    }
}

std::optional<std::size_t> findModelFrame(const std::vector<std::string>& frames)
{
    const auto frame = std::ranges::find_if(frames, isModelFrame);
    if (frame == frames.end())
        return std::nullopt;
    return frame - frames.begin();
}

CallStack tracedStackOf(const Capture& capture, SliceRef call)
{
    CallStack stack;
    for (SliceRef at = call; at; at = callerOf(capture, at)) {
        const SliceTable& slices = capture.tracks[at.track].slices;
        const SliceRole role = slices.role[at.row];
        if (role == SliceRole::Backward && !stack.modelFrame)
            stack.isOfForwardOp = true;
        if (!isPythonCall(role))
            continue;
        stack.frames.emplace_back(capture.strings[slices.name[at.row]]);
        if (!stack.modelFrame && role == SliceRole::Frame && isModelFrame(stack.frames.back()))
            stack.modelFrame = stack.frames.size() - 1;
    }
    return stack;
}

} // namespace

SliceRef callerOf(const Capture& capture, SliceRef slice)
{
    const SliceTable& slices = capture.tracks[slice.track].slices;
    if (slices.role[slice.row] == SliceRole::Backward)
        return forwardOpOf(capture, slice);
    const std::optional<Row> parent = slices.parentOf(slice.row);
    return parent ? SliceRef{slice.track, *parent} : SliceRef();
}

std::vector<StringId> recordedStacksOf(const Capture& capture, std::span<const SliceRef> calls)
{
    const std::vector<CalledOp> called = calledOpsOf(capture, calls);
    StackCache& cache = capture.stacks;
    std::unique_lock lock(cache.mutex);
    cache.ofSlice.resize(capture.tracks.size());
    const bool hasSeenStack = cache.texts.size() > 1;
    std::vector<CalledOp> unread;
    for (const CalledOp& op : called) {
        const bool repeats = !unread.empty() && unread.back().slice == op.slice;
        if (op.args != ArgsId::None && !repeats && cache.ofSlice[op.slice.track][op.slice.row] == 0)
            unread.push_back(op);
    }
    lock.unlock();

    // Most captures have no stacks, and a sample spares them the unpacking.
    sortMostlySortedBy(unread, &CalledOp::args);
    if (hasSeenStack || sampleHasStack(capture, unread))
        readStacks(capture, unread);

    lock.lock();
    std::vector<StringId> stacks;
    stacks.reserve(calls.size());
    for (const CalledOp& op : called) {
        const std::uint32_t stored = op.slice ? cache.ofSlice[op.slice.track][op.slice.row] : 0;
        stacks.push_back(stored == 0 ? StringId::None : StringId{stored - 1});
    }
    return stacks;
}

bool hasRecordedStacks(const DeviceRef& device)
{
    const std::vector<SliceRef>& all = device->ops.launch.values();
    std::vector<SliceRef> sample;
    for (std::size_t row = 0; row < all.size(); row += all.size() / 200 + 1) {
        // A backward op has no stack of its own, and finding its forward op would resolve all flows.
        const SliceRef call = all[row];
        if (call && !device.capture->tracks[call.track].slices.innermostWith(SliceRole::Backward, call.row))
            sample.push_back(call);
    }
    std::vector<CalledOp> called = calledOpsOf(*device.capture, sample);
    std::erase_if(called, [](const CalledOp& op) { return op.args == ArgsId::None; });
    return sampleHasStack(*device.capture, called);
}

std::vector<std::string> framesOf(const Capture& capture, StringId stack)
{
    std::unique_lock lock(capture.stacks.mutex);
    const std::string text = validUtf8(unescapeJson(capture.stacks.texts[stack]));
    lock.unlock();
    std::vector<std::string> frames;
    for (const std::string_view frame : split(text, ';')) {
        if (!trimmed(frame).empty())
            frames.emplace_back(trimmed(frame));
    }
    return frames;
}

bool isModelFrame(std::string_view frame)
{
    return !nameHas(NameTrait::LibraryFrame, frame);
}

CallStack callStackOf(const Capture& capture, SliceRef call)
{
    auto isLibraryOp = namesWith(NameTrait::LibraryOp, capture.strings);
    CallStack recorded{.frames = framesOf(capture, recordedStacksOf(capture, {&call, 1}).front()),
                       .isOfForwardOp = calledOpOf(capture, call, isLibraryOp).isForwardOp,
                       .hasCallLines = true};
    recorded.modelFrame = findModelFrame(recorded.frames);
    if (recorded.modelFrame)
        return recorded;
    CallStack traced = tracedStackOf(capture, call);
    return traced.frames.empty() ? recorded : traced;
}

} // namespace npuscope
