#pragma once

#include "present/cause_bars.h"
#include "present/table.h"

namespace npuscope {

/// The text, masked, in the form that HTML and SVG show as it is.
std::string htmlText(std::string_view text);
std::string tableAsHtml(const Table& table, Translator translate);
/// A titled panel around `html`.
std::string htmlCard(std::string_view title, std::string_view html);
/// A page that loads nothing and runs nothing.
std::string htmlPage(std::string_view title, std::string_view body, Translator translate);

/// Values of one colour.
struct SvgSeries {
    std::string title;
    Colour colour = Colour::Accent;
    std::vector<double> values;
};

struct SvgAxes {
    /// The top of the scale; what is higher is cut off.
    double top = 1;
    /// The scale is cut into this many equal parts.
    int valueTicks = 2;
    std::function<std::string(double)> valueText;
    /// The bars with a label are that of `firstIndex` and every `indexStep`th after it.
    std::size_t firstIndex = 0;
    std::size_t indexStep = 1;
    std::function<std::string(std::size_t)> indexText;
};

/// A bar for each index, stacked. Where indices share a bar it shows the highest.
std::string barsAsSvg(const std::vector<SvgSeries>& series, const SvgAxes& axes);
/// One bar split into the first value of each series.
std::string splitAsSvg(const std::vector<SvgSeries>& series);

/// A row for each bar, on one scale.
std::string causeBarsAsSvg(const std::vector<CauseBar>& bars, Translator translate);

} // namespace npuscope
