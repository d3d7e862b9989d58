#include "present/palette.h"

namespace npuscope {

namespace {

struct Shades {
    std::string_view key;
    std::uint32_t light;
    std::uint32_t dark;
};

/// The entries are in the order of `Colour`.
constexpr Shades palette[] = {
    {"page", 0xF4F5F8, 0x14171D},          {"card", 0xFFFFFF, 0x1D212A},
    {"border", 0xE1E4EA, 0x2F3542},        {"grid", 0xECEEF2, 0x282D38},
    {"text", 0x1B2230, 0xE6E9EF},          {"muted", 0x646D7D, 0x9AA3B2},
    {"accent", 0x2563D4, 0x74A5FF},        {"selected", 0xE7EEFC, 0x26354F},
    {"worse", 0xD43F3A, 0xF2706A},         {"better", 0x1F8A70, 0x4CC3A5},
    {"base", 0xB4C0D6, 0x56668A},          {"new", 0x333F57, 0xD5DCEA},
    {"input", 0xF2D441, 0xF5E05A},         {"idle", 0xD7DBE2, 0x485062},
    {"ai_core", 0x2F6FDE, 0x3D7BEA},       {"ai_vector", 0x74C6F2, 0x74C6F2},
    {"mix", 0x1A2F73, 0xE3E9FF},           {"ai_cpu", 0xEA7A14, 0xF0861F},
    {"communication", 0xCC79A7, 0xD67BB5}, {"gpu_kernel", 0x1B9E77, 0x2DBD92},
    {"memory", 0x555C68, 0x717886},        {"other_unit", 0x6B4A1E, 0x8A6330},
    {"ai_core_light", 0x9DB8F0, 0x5F7FB8}, {"gpu_kernel_light", 0x93D6C1, 0x3F806C},
    {"idle_dark", 0xB3BAC6, 0x737E94},     {"not_recorded", 0xAAAFB8, 0x626875},
    {"transfer", 0xE8BCD6, 0x8C5A7B},      {"stage_wait", 0x8E4A9E, 0xB583D6},
    {"conv", 0x1F4E9C, 0x8FB0F5},          {"matmul", 0x2A8FD6, 0x3A9BE0},
    {"attention", 0x7B5FD0, 0x9478E6},     {"norm", 0xE0B23A, 0xE3BC4E},
    {"reduce", 0x94693F, 0xB08558},        {"elementwise", 0x7DBE6C, 0x74B864},
    {"data_movement", 0x7C8AA3, 0x8795AE}, {"experts", 0x17A2A0, 0x2DBDB8},
};
static_assert(std::size(palette) == colourCount);

} // namespace

std::string_view keyOf(Colour colour)
{
    return palette[static_cast<std::size_t>(colour)].key;
}

std::uint32_t rgbOf(Colour colour, bool dark)
{
    const Shades& shades = palette[static_cast<std::size_t>(colour)];
    return dark ? shades.dark : shades.light;
}

Colour colourOf(Unit unit)
{
    using enum Colour;
    constexpr PerUnit<Colour> colours{AiCore,        AiVector,  Mix,    AiCpu,
                                      Communication, GpuKernel, Memory, OtherUnit};
    return colours[indexOf(unit)];
}

Colour colourOf(Family family)
{
    using enum Colour;
    constexpr std::array<Colour, allFamilies.size()> colours{
        Conv, Matmul, Attention, Norm, Reduce, Elementwise, DataMovement, Communication, NotRecorded};
    return colours[static_cast<std::size_t>(family)];
}

Colour colourOf(LayerPart part)
{
    switch (part) {
    case LayerPart::Attention: return Colour::Attention;
    case LayerPart::Mlp: return Colour::Matmul;
    case LayerPart::Moe: return Colour::Experts;
    case LayerPart::Norm: return Colour::Norm;
    case LayerPart::Communication: return Colour::Communication;
    case LayerPart::Recomputation: return Colour::Reduce;
    case LayerPart::Unsplit: return Colour::DataMovement;
    case LayerPart::Optimizer: return Colour::Elementwise;
    default: return Colour::NotRecorded;
    }
}

Colour colourOf(Part part, Vendor vendor)
{
    switch (part) {
    case Part::Core: return vendor == Vendor::Gpu ? Colour::GpuKernel : Colour::AiCore;
    case Part::AiCpu: return Colour::AiCpu;
    case Part::Input: return Colour::Input;
    case Part::Communication: return Colour::Communication;
    case Part::Copies: return Colour::Memory;
    case Part::Idle: break;
    }
    return Colour::Idle;
}

Colour colourOf(BudgetLine line, const Budget& budget, Vendor vendor)
{
    switch (line) {
    case BudgetLine::BelowPeak: return vendor == Vendor::Gpu ? Colour::GpuKernelLight : Colour::AiCoreLight;
    case BudgetLine::OtherCompute:
        return budget.splitsCompute() ? Colour::AiVector : colourOf(Part::Core, vendor);
    case BudgetLine::Transfer: return Colour::Transfer;
    case BudgetLine::StageWait: return Colour::StageWait;
    case BudgetLine::IdleInput: return Colour::Input;
    case BudgetLine::IdleLaunch:
    case BudgetLine::IdleHost: return Colour::IdleDark;
    default: return colourOf(partOf(line), vendor);
    }
}

} // namespace npuscope
