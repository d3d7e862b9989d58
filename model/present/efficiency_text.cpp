#include "present/efficiency_text.h"

#include <cmath>

namespace npuscope {

namespace {

Cell wholeCell(std::optional<double> amount)
{
    return amount && *amount <= mostWork ? Cell(std::int64_t{std::llround(*amount)}) : Cell();
}

/// Says what the FLOP include that the reader would not expect. It is empty if there is nothing.
Message remarkOnFlops(const Efficiency& efficiency)
{
    if (efficiency.flops && efficiency.hasUnknownMask)
        return Message("efficiency.unmasked");
    return efficiency.flops && efficiency.isPadded ? Message("efficiency.padded") : Message();
}

} // namespace

std::vector<ColumnOf<Efficiency>> efficiencyColumns(Vendor vendor)
{
    return {
        {"peak_share", Quantity::Share, &Efficiency::peakShare},
        {"bound", vendor == Vendor::Gpu ? Quantity::GpuBound : Quantity::Bound,
         [](const Efficiency& of) { return of.bound() ? Cell(std::string(keyOf(*of.bound()))) : Cell(); }},
        {"headroom_ns", Quantity::Time, &Efficiency::headroom},
        {"flops_per_second", Quantity::FlopRate,
         [](const Efficiency& of) { return wholeCell(of.flopsPerSecond()); }},
        {"bytes_per_second", Quantity::ByteRate,
         [](const Efficiency& of) { return wholeCell(of.bytesPerSecond()); }},
        {"flops", Quantity::Flops, [](const Efficiency& of) { return wholeCell(of.flops); }},
        {"bytes", Quantity::Bytes, [](const Efficiency& of) { return wholeCell(of.bytes); },
         Message("column.bytes-moved")},
        {"useful_flops", Quantity::Flops, [](const Efficiency& of) { return wholeCell(of.usefulFlops); }},
        {"flops_remark", Quantity::Text, [](const Efficiency& of) { return textOrUnknown(remarkOnFlops(of)); }},
    };
}

Message describeStepEfficiency(const DeviceTotals& totals)
{
    if (!totals.efficiency)
        return {};
    const StepEfficiency& step = *totals.efficiency;
    Message text(totals.perStep ? "finding.cost-a-step" : "finding.cost-in-capture", asFlops(step.flops));
    if (step.mfu)
        text = Message(step.mixesPrecisions ? "efficiency.of-mixed-peak" : "efficiency.of-peak", text,
                       asShare(*step.mfu), asFlopRate(step.peakFlops));
    return step.isLowerLimit ? Message("efficiency.at-least", text) : text;
}

Message describeMfu(const DeviceTotals& totals)
{
    if (!totals.perStep || !totals.efficiency || !totals.efficiency->mfu)
        return {};
    const StepEfficiency& step = *totals.efficiency;
    return Message(step.isLowerLimit ? "mfu.at-least" : "mfu.value", asShare(*step.mfu),
                   asFlopRate(step.peakFlops));
}

std::vector<Message> describePeak(const DeviceTotals& totals, const DeviceFacts& device)
{
    std::vector<Message> sentences;
    const ChipPeak& peak = totals.chipPeak;
    if (peak.source != PeakSource::None)
        sentences.push_back(
            Message("peak-source." + std::string(keyOf(peak.source)), asFlopRate(peak.of(Precision::Bits16)),
                    peak.source == PeakSource::Table || peak.source == PeakSource::Given
                        ? asText(device.name)
                        : countedMessage("efficiency.cores", device.chip.matrixCores, device.chip.megahertz)));
    if (totals.efficiency)
        sentences.push_back(Message("efficiency.covered", asShare(totals.efficiency->coveredShare, 0)));
    return sentences;
}

Message whyNoEfficiency(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    if (std::ranges::none_of(device.works, [](const Work& work) { return work.flops > 0; }))
        return Message(device.works.empty() ? "efficiency.no-shapes" : "efficiency.no-formula");
    const auto hasPeak = [&](const Work& work) {
        return work.flops > 0 && figures.chipPeak.of(work.precision) > 0;
    };
    return std::ranges::any_of(device.works, hasPeak) ? Message() : Message("efficiency.no-peak");
}

Message titleOf(Precision precision, Vendor vendor)
{
    switch (precision) {
    case Precision::Bits16: return Message("precision.bits", 16);
    case Precision::Bits8: return Message("precision.bits", 8);
    case Precision::ShortFloat32: return asText(vendor == Vendor::Gpu ? "TF32" : "HF32");
    case Precision::Float32: return asText("float32");
    case Precision::Unknown: break;
    }
    return {};
}

} // namespace npuscope
