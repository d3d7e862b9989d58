#pragma once

#include "device/budget.h"
#include "layers/layer_map.h"
#include "ops/activity.h"

namespace npuscope {

/// The colours of the window and the report, by what they stand for. Those of the units stay apart for
/// colour-blind readers.
enum class Colour : std::uint8_t {
    Page,
    Card,
    Border,
    Grid,
    Text,
    Muted,
    Accent,
    Selected,
    Worse,
    Better,
    Base,
    New,
    Input,
    Idle,
    AiCore,
    AiVector,
    Mix,
    AiCpu,
    Communication,
    GpuKernel,
    Memory,
    OtherUnit,
    AiCoreLight,
    GpuKernelLight,
    IdleDark,
    NotRecorded,
    Transfer,
    StageWait,
    Conv,
    Matmul,
    Attention,
    Norm,
    Reduce,
    Elementwise,
    DataMovement,
    Experts
};

inline constexpr std::size_t colourCount = static_cast<std::size_t>(Colour::Experts) + 1;

/// The name of the colour in a style sheet.
std::string_view keyOf(Colour colour);
/// 0xRRGGBB
std::uint32_t rgbOf(Colour colour, bool dark);

Colour colourOf(Unit unit);
Colour colourOf(Family family);
/// A part has the colour of the family that is typical of it.
Colour colourOf(LayerPart part);
Colour colourOf(Part part, Vendor vendor);
Colour colourOf(BudgetLine line, const Budget& budget, Vendor vendor);

/// Where a comparison's verdict is uncertain, a shorter time need not be a gain, and so is not judged.
constexpr Colour colourOfChange(std::int64_t change, bool isJudged)
{
    if (!isJudged)
        return Colour::Muted;
    return change > 0 ? Colour::Worse : Colour::Better;
}

} // namespace npuscope
