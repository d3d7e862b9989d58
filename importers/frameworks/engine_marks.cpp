#include "frameworks/engine_marks.h"
#include "base/keys.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

std::optional<std::int64_t> countIn(std::string_view digits)
{
    return parseIndex(digits);
}

StepKind kindOfBatch(std::int64_t inPrefill, std::int64_t inDecode)
{
    if (inPrefill == 0)
        return StepKind::Decode;
    return inDecode == 0 ? StepKind::Prefill : StepKind::Mixed;
}

/// "execute_new_2_cached_3": the requests that are scheduled for the first time, and the others. The later
/// chunks of a long prompt are among the others, and cannot be told from decoding.
std::optional<Step> earlyVllmStepNamed(std::string_view name)
{
    const std::optional<std::int64_t> added = countIn(digitsAfter(name, "_new_"));
    const std::optional<std::int64_t> cached = countIn(digitsAfter(name, "_cached_"));
    if (!added || !cached || *added + *cached == 0)
        return std::nullopt;
    return Step{.kind = kindOfBatch(*added, *cached), .requests = *added + *cached};
}

/// "execute_context_2(6144)_generation_3(3)": requests, and in brackets their tokens, in prefill and in decode.
/// Other releases put the total after "execute", and more sums into the brackets, after the tokens.
std::optional<Step> vllmStepNamed(std::string_view name)
{
    static const Pattern mark(
        R"(^execute_(?:\d+_)?context_(\d+)\((?:sq)?(\d+)[^)]*\)_generation_(\d+)\((?:sq)?(\d+)[^)]*\))");
    Pattern::Groups found;
    if (!mark.find(name, found))
        return std::nullopt;
    const std::int64_t inPrefill = countIn(found[1]).value_or(0);
    const std::int64_t inDecode = countIn(found[3]).value_or(0);
    if (inPrefill + inDecode == 0)
        return std::nullopt;
    return Step{.kind = kindOfBatch(inPrefill, inDecode),
                .requests = inPrefill + inDecode,
                .tokens = countIn(found[2]).value_or(0) + countIn(found[4]).value_or(0)};
}

/// "step[EXTEND bs=2 toks=14721]", "step[DECODE bs=64]". `c_sq` and `g_sq`, where they are written, are the
/// tokens in prefill and in decode.
std::optional<Step> sglangStepNamed(std::string_view name)
{
    // With speculative decoding, the model's own pass verifies what a draft model proposed.
    constexpr std::pair<std::string_view, StepKind> modes[] = {{"step[EXTEND ", StepKind::Prefill},
                                                               {"step[DECODE ", StepKind::Decode},
                                                               {"step[TARGET_VERIFY ", StepKind::Decode},
                                                               {"step[MIXED ", StepKind::Mixed}};
    const auto kind = valueWhere(modes, [&](std::string_view start) { return name.starts_with(start); });
    if (!kind)
        return std::nullopt;
    const auto value = [&](std::string_view key) { return countIn(digitsAfter(name, key)); };
    Step step{.kind = *kind, .requests = value(" bs="), .tokens = value(" toks=")};
    if (!step.tokens && (value(" c_sq=") || value(" g_sq=")))
        step.tokens = value(" c_sq=").value_or(0) + value(" g_sq=").value_or(0);
    if (!step.tokens && name.starts_with("step[DECODE "))
        step.tokens = step.requests;
    return step;
}

/// vllm-ascend's ranges have names that any program may use, so a training job must be ruled out.
bool mayBeAscendServer(const Capture& capture)
{
    const auto hasBackward = [](const Track& track) {
        return track.slices.nextWith(SliceRole::Backward, 0) < track.slices.size();
    };
    return capture.hostSteps.empty() && !capture.devices.empty() &&
           capture.devices.front().vendor == Vendor::Ascend &&
           std::ranges::none_of(capture.tracks, hasBackward);
}

MarksByProcess servingRangesNamed(const Capture& capture, std::string_view wanted)
{
    return findHostMarks(capture, [&](std::string_view name) {
        return name == wanted ? std::optional(Step{.kind = StepKind::Serving}) : std::nullopt;
    });
}

/// Each runs from a range "prepare input" to the end of the range "forward" after it. An empty batch has only
/// the first of the two.
MarksByProcess vllmAscendMarks(const Capture& capture)
{
    MarksByProcess marks;
    const MarksByProcess preparations = servingRangesNamed(capture, "prepare input");
    if (preparations.empty() || !mayBeAscendServer(capture))
        return marks;
    MarksByProcess forwards = servingRangesNamed(capture, "forward");
    for (const auto& [process, prepared] : preparations) {
        const std::vector<Step>& passes = forwards[process];
        for (std::size_t index = 0; index < prepared.size(); ++index) {
            Step mark = prepared[index];
            const auto pass = std::ranges::lower_bound(passes, mark.start, {}, &Step::start);
            if (pass == passes.end() ||
                (index + 1 < prepared.size() && pass->range().end > prepared[index + 1].start))
                continue;
            mark.number = std::ssize(marks[process]) + 1;
            mark.duration = std::clamp(pass->range().end - *mark.start, mark.duration, longestDuration);
            marks[process].push_back(mark);
        }
    }
    return marks;
}

} // namespace

bool takeStepsOfEngine(Capture& capture)
{
    if (takeStepsFromMarks(capture, findHostMarks(capture, engineStepNamed)))
        return true;
    if (!takeStepsFromMarks(capture, vllmAscendMarks(capture)))
        return false;
    capture.notes.emplace_back("note.serving-kinds-unknown");
    return true;
}

std::optional<Step> engineStepNamed(std::string_view name)
{
    if (name.starts_with("execute_new_"))
        return earlyVllmStepNamed(name);
    if (name.starts_with("execute_"))
        return vllmStepNamed(name);
    return name.starts_with("step[") ? sglangStepNamed(name) : std::nullopt;
}

} // namespace npuscope
