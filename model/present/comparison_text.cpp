#include "present/comparison_text.h"

#include "base/statistics.h"
#include "present/catalogue.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

std::string describe(const CompareWindow& window)
{
    switch (window.kind) {
    case WindowKind::Typical:
        return window.times.kind == StepKind::Plain
                   ? translate("window.typical")
                   : translate("window.typical-of-kind", nameOfKind(window.times.kind));
    case WindowKind::Step: return translate("window.step", *window.step);
    case WindowKind::Range:
        return window.name.empty() ? translate("window.selection") : translate("window.range", window.name);
    case WindowKind::All: break;
    }
    return translate("window.all");
}

std::pair<std::string, std::string> sideNames(const Run& base, const Device& baseDevice, const Run& other,
                                              const Device& otherDevice)
{
    if (base.name != other.name)
        return {base.name, other.name};
    if (productName(baseDevice) != productName(otherDevice))
        return {productName(baseDevice), productName(otherDevice)};
    if (placeName(baseDevice) != placeName(otherDevice))
        return {placeName(baseDevice), placeName(otherDevice)};
    return {translate("compare.base-name", base.name), translate("compare.new-name", other.name)};
}

std::string verdictSentence(const Comparison& comparison, const std::string& baseName,
                            const std::string& otherName)
{
    const Nanos base = comparison.base.length;
    const Nanos other = comparison.other.length;
    const bool steps = comparison.base.isStep() && comparison.other.isStep();
    const bool captures = comparison.base.kind == WindowKind::All && comparison.other.kind == WindowKind::All;
    const std::string times = translate(steps      ? "verdict.a-step"
                                        : captures ? "verdict.a-capture"
                                                   : "verdict.times",
                                        formatDuration(other), formatDuration(base));
    const double factor = shareOf(std::max(base, other), std::max<Nanos>(1, std::min(base, other)));
    const std::string amount = factor >= 1.5 || base == 0
                                   ? fmt::format("{:.{}f}×", factor, factor < 20 ? 1 : 0)
                                   : formatShare(shareOf(std::abs(other - base), base), factor < 1.1 ? 1 : 0);
    return translate(comparison.isTooNoisy ? "verdict.noisy"
                                           : "verdict." + std::string(keyOf(comparison.verdict)),
                     otherName, baseName, times, amount);
}

std::string describeWindows(const Comparison& comparison)
{
    if (comparison.base.kind == WindowKind::Typical && comparison.other.kind == WindowKind::Typical)
        return translate("compare.typical-windows", describeSteadySteps(comparison.base.times),
                         describeSteadySteps(comparison.other.times));
    return translate("compare.windows", describe(comparison.base), describe(comparison.other));
}

std::string titleOf(const Cause& cause)
{
    const std::string plain = translate("cause." + cause.key);
    return cause.delta() != 0 && shareOf(cause.deltaOnAiCpu(), cause.delta()) > 0.5
               ? translate("cause.on-ai-cpu", plain)
               : plain;
}

std::string describeChanges(const OpDifference& row)
{
    std::string text;
    const auto boundOfSide = [](const KeySide& side) {
        return side.bound ? nameOfBound(*side.bound, Vendor::Ascend) : Message("bound.none");
    };
    for (const std::string_view key : changeKeys(row)) {
        text += text.empty() ? "" : ", ";
        if (key == "moved")
            text += translate("change.from-to", titleOf(*row.base.unit), titleOf(*row.other.unit));
        else if (key == "data_type")
            text += translate("change.from-to", row.base.dataType, row.other.dataType);
        else if (key == "bound")
            text += translate("change.bound", boundOfSide(row.base), boundOfSide(row.other));
        else
            text += translate("change." + std::string(key));
    }
    return text;
}

} // namespace npuscope
