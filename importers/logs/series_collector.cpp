#include "logs/series_collector.h"

#include "base/masking.h"
#include "base/number_map.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/text_source.h"
#include "logs/log_names.h"

#include <tuple>

namespace npuscope {

namespace {

constexpr std::size_t mostSeriesWork = 600'000;
constexpr std::size_t mostKindsWhileReading = 400;
constexpr std::size_t mostKinds = 40;
constexpr std::size_t longestSeriesLine = 8192;
constexpr std::size_t longestHeading = 400;

/// Drops a progress bar, which is a dialect's to read. What is printed after it may be anything.
std::string_view withoutBar(std::string_view text, const Cues& cues)
{
    static const Pattern bar(R"(^.*\[[\d:]+(?:<[\d:?]+)?, *[\d.?]+(?:\w+/s|s/\w+))");
    Pattern::Groups found;
    if (contains(text, "s/step") && (contains(text, "=] - ") || contains(text, "━")))
        return {};
    return cues.has(Cue::Tqdm) && bar.find(text, found) ? text.substr(found[0].size()) : text;
}

/// The rows of a printed table have bare numbers, under a line with as many words.
void nameByHeading(LineSeries& kind, std::string_view heading)
{
    const std::string spaced = replaced(replaced(heading, "|", " "), "\t", " ");
    std::vector<std::string_view> words = split(spaced, ' ');
    std::erase(words, std::string_view());
    if (words.size() < 3 || words.size() != kind.columns.size() ||
        !std::ranges::all_of(kind.columns, &std::string::empty, &SeriesColumn::name))
        return;
    for (std::size_t index = 0; index < words.size(); ++index)
        kind.columns[index].name = decodeText(words[index]);
}

} // namespace

bool SeriesCollector::isChosen(std::uint64_t line) const
{
    // Lines are chosen in runs, within which a counter rises as it does in the log. The first runs hold the
    // warm-up.
    constexpr std::uint64_t runLines = 256;
    constexpr std::uint64_t firstLines = 4 * runLines;
    return line < firstLines || (MixedHash()(line / runLines) >> 20 & ((std::uint64_t{1} << m_level) - 1)) == 0;
}

void SeriesCollector::add(const TextLine& line, const Cues& cues)
{
    if (!isChosen(line.number))
        return;
    const std::string_view whole = trimmed(line.text).substr(0, longestSeriesLine);
    if (hasLogWord(LogWord::FrameworkMessage, whole.substr(0, 200)) || contains(whole, "File \""))
        return;
    const auto number = static_cast<std::uint32_t>(line.number);
    if (m_level == 0 && hasLogWord(LogWord::Pause, whole))
        m_pauseLines.push_back(number);
    // The line is cut into names and numbers, in which no writer could find a secret.
    const std::string text = masked(withoutBar(whole, cues));
    findNumbers(text, m_numbers);
    if (m_numbers.empty() && text.size() < longestHeading && contains(text, " ") &&
        std::ranges::any_of(text, [](char c) { return toLower(c) >= 'a' && toLower(c) <= 'z'; }))
        m_heading = text;
    if (!m_numbers.empty()) {
        LineSeries& kind = kindOfLine(text);
        kind.lines.push_back(number);
        for (std::size_t index = 0; index < kind.columns.size(); ++index) {
            const LineNumber& printed = m_numbers[index];
            const bool isStamp = printed.form == NumberForm::Stamp;
            if (isStamp && !m_firstStamp)
                m_firstStamp = printed.stamp;
            SeriesColumn& column = kind.columns[index];
            column.values.push_back(isStamp ? static_cast<double>(printed.stamp - *m_firstStamp)
                                            : printed.value);
            column.resolution = std::min(column.resolution, printed.resolution);
        }
    }
    if (m_work += m_numbers.size() + 3; m_work > mostSeriesWork)
        thinOut();
}

LineSeries& SeriesCollector::kindOfLine(std::string_view text)
{
    std::uint64_t hash = 0;
    for (const LineNumber& number : m_numbers) {
        hash = MixedHash()(hash + std::hash<std::string_view>()(number.name) +
                           31 * std::hash<std::string_view>()(number.suffix) +
                           static_cast<std::uint64_t>(number.form));
    }
    // Training and evaluation may print the same names.
    if (hasLogWord(LogWord::OtherWork, text))
        ++hash;
    if (const auto known = m_kinds.find(hash);
        known != m_kinds.end() && known->second.columns.size() == m_numbers.size())
        return known->second;
    for (std::size_t rare = 1; m_kinds.size() >= mostKindsWhileReading; rare *= 2)
        std::erase_if(m_kinds, [&](const auto& entry) { return entry.second.lines.size() <= rare; });

    LineSeries& kind = m_kinds[hash] = {};
    std::size_t copied = 0;
    for (const LineNumber& number : m_numbers) {
        const auto from = static_cast<std::size_t>(number.text.data() - text.data());
        kind.sample += decodeText(text.substr(copied, from - copied));
        std::string name = decodeText(number.name);
        if (!number.suffix.empty())
            name += name.empty() ? decodeText(number.suffix) : " (" + decodeText(number.suffix) + ")";
        kind.columns.push_back({std::move(name), number.form, number.resolution,
                                static_cast<std::uint32_t>(kind.sample.size()),
                                static_cast<std::uint32_t>(number.text.size())});
        kind.sample += number.text;
        copied = from + number.text.size();
    }
    kind.sample += decodeText(text.substr(copied));
    nameByHeading(kind, m_heading);
    return kind;
}

void SeriesCollector::thinOut()
{
    constexpr unsigned highestLevel = 40;
    m_level = std::min(m_level + 1, highestLevel);
    m_work /= 2;
    m_pauseLines.clear();
    for (auto& [hash, kind] : m_kinds) {
        std::size_t kept = 0;
        for (std::size_t row = 0; row < kind.lines.size(); ++row) {
            if (!isChosen(kind.lines[row]))
                continue;
            for (SeriesColumn& column : kind.columns)
                column.values[kept] = column.values[row];
            kind.lines[kept++] = kind.lines[row];
        }
        kind.lines.resize(kept);
        for (SeriesColumn& column : kind.columns)
            column.values.resize(kept);
    }
}

PrintedSeries SeriesCollector::finish() &&
{
    PrintedSeries printed{.isThinned = m_level > 0, .pauseLines = std::move(m_pauseLines)};
    for (auto& [hash, kind] : m_kinds) {
        if (kind.lines.size() > 1)
            printed.kinds.push_back(std::move(kind));
    }
    std::ranges::sort(printed.kinds, {}, [](const LineSeries& kind) {
        return std::tuple(-std::ssize(kind.lines), kind.lines.front(), std::string_view(kind.sample));
    });
    printed.kinds.resize(std::min(printed.kinds.size(), mostKinds));
    return printed;
}

} // namespace npuscope
