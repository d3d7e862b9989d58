#include "frameworks/engine_marks.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

std::optional<std::int64_t> countIn(std::string_view digits)
{
    return parseIndex(digits);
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
    Step step{.kind = StepKind::Mixed,
              .requests = inPrefill + inDecode,
              .tokens = countIn(found[2]).value_or(0) + countIn(found[4]).value_or(0)};
    if (inPrefill == 0 || inDecode == 0)
        step.kind = inPrefill == 0 ? StepKind::Decode : StepKind::Prefill;
    return step;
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
    const auto* mode =
        std::ranges::find_if(modes, [&](const auto& each) { return name.starts_with(each.first); });
    if (mode == std::end(modes))
        return std::nullopt;
    const auto value = [&](std::string_view key) { return countIn(digitsAfter(name, key)); };
    Step step{.kind = mode->second, .requests = value(" bs="), .tokens = value(" toks=")};
    if (!step.tokens && (value(" c_sq=") || value(" g_sq=")))
        step.tokens = value(" c_sq=").value_or(0) + value(" g_sq=").value_or(0);
    if (!step.tokens && name.starts_with("step[DECODE "))
        step.tokens = step.requests;
    return step;
}

} // namespace

std::optional<Step> engineStepNamed(std::string_view name)
{
    if (name.starts_with("execute_"))
        return vllmStepNamed(name);
    return name.starts_with("step[") ? sglangStepNamed(name) : std::nullopt;
}

} // namespace npuscope
