#include "export/html.h"

#include "base/masking.h"
#include "base/statistics.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "present/kernel_names.h"
#include "present/quantities.h"

#include <fmt/format.h>

#include <numeric>

namespace npuscope {
namespace {

constexpr std::string_view pageStyle = R"(
body { font: 14px/1.5 Inter, system-ui, "Noto Sans CJK SC", sans-serif; background: var(--page); color: var(--text);
  max-width: 1200px; margin: 24px auto; padding: 0 16px; overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 28px 0 4px; } h2 { font-size: 15px; margin: 0 0 10px; } p { margin: 3px 0; }
section { background: var(--card); border: 1px solid var(--border); border-radius: 8px; padding: 14px 16px; margin: 12px 0; overflow-x: auto; }
.tiles { display: flex; gap: 12px; flex-wrap: wrap; } .tiles section { flex: 1 1 150px; margin-bottom: 0; }
.tiles h2 { font: inherit; color: var(--muted); margin: 0; } .tiles b { font-size: 26px; }
.muted { color: var(--muted); } .cost { float: right; margin-left: 16px; }
article { border-left: 4px solid var(--idle); padding-left: 12px; margin: 14px 0; }
article.high { border-color: var(--ai_cpu); } article.medium { border-color: var(--muted); }
article.entry { border-color: var(--accent); } .entry .cost { color: var(--better); } summary { cursor: pointer; color: var(--muted); }
pre { background: var(--page); border-radius: 6px; padding: 8px 10px; margin: 6px 0; white-space: pre-wrap; font-size: 13px; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th { color: var(--muted); font-weight: 500; vertical-align: bottom; word-break: keep-all; }
td, th { text-align: left; padding: 4px 8px; border-bottom: 1px solid var(--border); overflow-wrap: normal; }
.figure { text-align: right; } td.figure, td.word { white-space: nowrap; } td.long { overflow-wrap: anywhere; min-width: 18em; }
figure { margin: 0; } svg { width: 100%; display: block; } text { fill: var(--muted); font-size: 12px; } line { stroke: var(--border); }
.key { display: inline-block; width: 10px; height: 10px; border-radius: 2px; margin-right: 5px; } .legend span { display: inline-block; margin-right: 16px; }
@page { margin: 12mm; }
@media print {
  body { font-size: 11px; background: none; max-width: none; margin: 0; padding: 0; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  section { border: 0; padding: 0; margin: 16px 0; overflow: visible; } .tiles section { flex-basis: 100px; }
  h1 { font-size: 18px; } h2 { font-size: 13px; } .tiles b { font-size: 18px; } pre { font-size: 10px; } text { font-size: 14px; }
  table { font-size: 9px; } td, th { padding: 2px 4px; } td.word { white-space: normal; } td.long { min-width: 14em; }
  h1, h1 + p, h2, summary { break-after: avoid; } article, tr, figure, .tiles { break-inside: avoid; }
  details::details-content { content-visibility: visible; } summary { list-style: none; }
}
)";

constexpr double svgWidth = 1000;

/// A variable for each colour.
std::string paletteAsCss()
{
    const auto variables = [](bool dark) {
        std::string css;
        for (std::size_t index = 0; index < colourCount; ++index) {
            const auto colour = static_cast<Colour>(index);
            css += fmt::format("--{}: #{:06x}; ", keyOf(colour), rgbOf(colour, dark));
        }
        return css;
    };
    return fmt::format("\n:root {{ color-scheme: light dark; {}}}\n@media screen and (prefers-color-scheme: "
                       "dark) {{ :root {{ {}}} }}",
                       variables(false), variables(true));
}

std::string svgOf(double height, const std::string& content)
{
    return fmt::format(R"(<svg role="img" viewBox="0 0 {} {}">{}</svg>)", svgWidth, height, content);
}

std::string svgBox(double x, double y, double width, double height, Colour colour)
{
    return fmt::format(R"j(<rect x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="var(--{})"/>)j", x,
                       y, width, height, keyOf(colour));
}

std::string svgLabel(double x, double y, std::string_view anchor, std::string_view text)
{
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                       htmlText(text));
}

std::string legendOf(const std::vector<SvgSeries>& series)
{
    std::string html;
    for (const SvgSeries& each : series) {
        if (!each.title.empty() && std::ranges::any_of(each.values, [](double value) { return value > 0; }))
            html += fmt::format(R"j(<span><i class="key" style="background: var(--{})"></i>{}</span>)j",
                                keyOf(each.colour), htmlText(each.title));
    }
    return R"(<p class="legend">)" + html + "</p>";
}

/// A table breaks its cells only between words, except where a word is so long that it would push out the
/// figures.
bool hasOverlongWord(std::string_view text)
{
    constexpr std::size_t longestWord = 32;
    return std::ranges::any_of(split(text, ' '),
                               [](std::string_view word) { return displayWidth(word) > longestWord; });
}

} // namespace

std::string htmlText(std::string_view text)
{
    std::string escaped = printable(masked(text));
    for (const auto& [from, to] :
         {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}})
        escaped = replaced(escaped, from, to);
    return escaped;
}

std::string tableAsHtml(const Table& table, Translator translate)
{
    const auto cell = [](std::string_view tag, Quantity quantity, const std::string& text) {
        std::string_view style = R"( class="word")";
        if (alignsRight(quantity))
            style = R"( class="figure")";
        else if (quantity == Quantity::Text)
            style = hasOverlongWord(text) ? R"( class="long")" : "";
        return fmt::format("<{0}{1}>{2}</{0}>", tag, style, htmlText(elided(text, 200)));
    };
    std::string html = "<table><thead><tr>";
    for (const TableColumn& column : table.columns)
        html += cell("th", column.quantity, translate(column.title));
    html += "</tr></thead>\n";
    for (const Table shown = withShortNames(translated(table, translate));
         const std::vector<Cell>& row : shown.rows) {
        html += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column)
            html += cell("td", table.columns[column].quantity,
                         displayText(row[column], table.columns[column].quantity, translate));
        html += "</tr>\n";
    }
    return html + "</table>";
}

std::string htmlCard(std::string_view title, std::string_view html)
{
    return fmt::format("<section><h2>{}</h2>{}</section>\n", htmlText(title), html);
}

std::string htmlPage(std::string_view title, std::string_view body, Translator translate)
{
    return fmt::format(R"(<!doctype html>
<html lang="{}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title><style>{}</style>
<body>{}</body></html>
)",
                       translate.language == Language::Chinese ? "zh-Hans" : "en", htmlText(title),
                       paletteAsCss().append(pageStyle), body);
}

std::string barsAsSvg(const std::vector<SvgSeries>& series, const SvgAxes& axes)
{
    constexpr double left = 64;
    constexpr double right = svgWidth - 28;
    constexpr double top = 12;
    constexpr double height = 150;
    constexpr std::size_t mostBars = 900;
    const std::size_t count = series.front().values.size();
    const std::size_t stride = (count + mostBars - 1) / mostBars;
    const double perIndex = (right - left) / static_cast<double>(std::max<std::size_t>(count, 8));
    const auto yOf = [&](double value) { return top + height * (1 - std::min(value / axes.top, 1.0)); };
    const auto totalAt = [&](std::size_t index) {
        return std::accumulate(series.begin(), series.end(), 0.0,
                               [&](double sum, const SvgSeries& each) { return sum + each.values[index]; });
    };
    std::string svg;
    for (int tick = 0; tick <= axes.valueTicks; ++tick) {
        const double value = axes.top * tick / axes.valueTicks;
        svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)", left, right, yOf(value)) +
               svgLabel(left - 8, yOf(value) + 4, "end", axes.valueText(value));
    }
    for (std::size_t first = 0; first < count; first += stride) {
        std::size_t highest = first;
        for (std::size_t index = first; index < std::min(first + stride, count); ++index) {
            if (totalAt(index) > totalAt(highest))
                highest = index;
        }
        const double width = perIndex * static_cast<double>(stride);
        double below = 0;
        for (const SvgSeries& each : series) {
            const double above = below + each.values[highest];
            if (yOf(above) < yOf(below))
                svg += svgBox(left + perIndex * static_cast<double>(first), yOf(above),
                              width > 4 ? width * 0.86 : width, yOf(below) - yOf(above), each.colour);
            below = above;
        }
    }
    for (std::size_t index = axes.firstIndex; index < count; index += axes.indexStep)
        svg += svgLabel(left + perIndex * (static_cast<double>(index) + 0.43), top + height + 17, "middle",
                        axes.indexText(index));
    return "<figure>" + svgOf(top + height + 22, svg) + legendOf(series) + "</figure>";
}

std::string splitAsSvg(const std::vector<SvgSeries>& series)
{
    const double total =
        std::accumulate(series.begin(), series.end(), 1e-9,
                        [](double sum, const SvgSeries& each) { return sum + each.values.front(); });
    std::string svg;
    double x = 0;
    for (const SvgSeries& each : series) {
        svg += svgBox(x, 0, svgWidth * each.values.front() / total, 28, each.colour);
        x += svgWidth * each.values.front() / total;
    }
    return svgOf(32, svg) + legendOf(series);
}

std::string causeBarsAsSvg(const std::vector<CauseBar>& bars, Translator translate)
{
    constexpr double left = 310;
    constexpr double rowHeight = 26;
    Nanos lowest = 0;
    Nanos highest = 1;
    for (const CauseBar& bar : bars) {
        lowest = std::min(lowest, bar.delta);
        highest = std::max(highest, bar.delta);
    }
    const auto xOf = [&](Nanos time) {
        return left + (svgWidth - left - 10) * shareOf(time - lowest, highest - lowest);
    };
    std::string svg;
    double y = 0;
    for (const CauseBar& bar : bars) {
        svg += svgLabel(left - 90, y + 15, "end", elided(translate(bar.title), 34));
        svg += svgLabel(left - 10, y + 15, "end", formatChange(bar.delta));
        for (const CauseBar::Piece& piece : bar.pieces) {
            const auto [from, to] = std::minmax(piece.from, piece.to);
            svg += svgBox(xOf(from), y + 2, std::max(1.0, xOf(to) - xOf(from)), rowHeight - 8, piece.colour);
        }
        y += rowHeight;
    }
    return svgOf(y, svg + svgBox(xOf(0), 0, 1, y, Colour::Muted));
}

} // namespace npuscope
