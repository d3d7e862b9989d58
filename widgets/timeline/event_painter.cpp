#include "timeline/event_painter.h"

#include "style/theme.h"

#include <QPainter>
#include <QtConcurrentMap>

namespace npuscope {
namespace {

constexpr int narrowestLabelled = 30;

/// The colours of one side's events, plain and dimmed.
class EventColours {
public:
    explicit EventColours(const TimelineSide& side) : m_side(side), m_dimming(side.highlight != nullptr)
    {
        for (std::size_t index = 0; index < m_plain.size(); ++index) {
            const QColor colour = colourAt(index);
            // A slice that was searched for needs more than its quiet colour.
            m_plain[index] = (m_dimming && index >= firstOfSlices ? theme().input : colour).rgb();
            m_dimmed[index] = mixed(theme().card, colour, 0.28).rgb();
        }
    }

    bool isDimmed(EventRef event) const { return m_dimming && !m_side.highlight->has(*m_side.view, event); }

    /// The colour of each mark.
    void of(std::optional<std::uint32_t> track, std::span<const LaneMark> marks,
            std::vector<QRgb>& colours) const
    {
        const DeviceView& view = *m_side.view;
        colours.resize(marks.size());
        // A loop of nothing but these look-ups lets the processor wait for many of them at once.
        for (std::size_t index = 0; index < marks.size(); ++index) {
            const Row row = marks[index].row;
            if (track)
                colours[index] = static_cast<QRgb>(indexOf(view.capture->tracks[*track].slices.name[row]));
            else
                colours[index] = static_cast<QRgb>(m_side.shades ? unitCount + m_side.shades->ofOp[row]
                                                                 : indexOf(view.ops().unit[row]));
        }
        for (std::size_t index = 0; index < marks.size(); ++index) {
            const std::size_t shade =
                track ? firstOfSlices + shadeOf(view.capture->strings[static_cast<StringId>(colours[index])])
                      : colours[index];
            colours[index] = (isDimmed({track, marks[index].row}) ? m_dimmed : m_plain)[shade];
        }
    }

private:
    /// The colours of the units come first, then the shades of ops.
    static constexpr std::size_t firstOfSlices = unitCount + OpShades::mostNamed + 1;

    QColor colourAt(std::size_t index) const
    {
        if (index < unitCount)
            return theme().of(allUnits[index]);
        if (index >= firstOfSlices)
            return theme().slices[index - firstOfSlices];
        return colourOfShade(index - unitCount, m_side.shades && m_side.shades->isByFamily);
    }

    /// The shade depends on the text, not its id, so that a name keeps its colour from run to run.
    static std::size_t shadeOf(std::string_view name)
    {
        return name.empty() ? 0
                            : (name.size() + static_cast<unsigned char>(name.back()) +
                               static_cast<unsigned char>(name[name.size() / 2])) %
                                  std::tuple_size_v<decltype(Theme::slices)>;
    }

    const TimelineSide& m_side;
    bool m_dimming;
    std::array<QRgb, firstOfSlices + std::tuple_size_v<decltype(Theme::slices)>> m_plain{};
    decltype(m_plain) m_dimmed{};
};

/// One level of a lane. No two share a pixel.
struct Strip {
    const TimelineRow* row;
    int level;
    int top;
    /// The boxes that are wide enough for a label, with their colours.
    std::vector<std::pair<LaneMark, QRgb>> wide;
};

std::vector<Strip> stripsInSight(const TimelineScene& scene)
{
    std::vector<Strip> strips;
    for (const TimelineRow& row : scene.rows.all()) {
        const QRect clip = scene.clipOf(row);
        if (row.kind != TimelineRow::Kind::Events || clip.isEmpty())
            continue;
        for (int level = 0; level < row.levelCount(); ++level) {
            const int top = scene.topOf(row) + TimelineRow::inset + level * row.levelHeight();
            if (top + row.levelHeight() > clip.top() && top <= clip.bottom())
                strips.push_back({&row, level, top});
        }
    }
    return strips;
}

void paintBoxes(Strip& strip, const TimelineScene& scene, const PixelArea& pixels, const EventColours& colours)
{
    const TimelineRow& row = *strip.row;
    PixelColumns columns(pixels, scene.titleWidth());
    std::vector<LaneMark> marks;
    row.entry->lane->draw(strip.level, scene.visibleOf(row.side), columns.count(), marks);
    if (marks.empty())
        return;
    std::vector<QRgb> markColours;
    colours.of(row.entry->track, marks, markColours);
    const int height = pixels.device(row.levelHeight() - 1);
    const int labelled = qCeil(narrowestLabelled * pixels.ratio);
    for (std::size_t index = 0; index < marks.size(); ++index) {
        const LaneMark& mark = marks[index];
        // A box gives up its last pixel, to part it from the next.
        const int right = mark.right - (mark.right - mark.left > 3 ? 1 : 0);
        const int from = qRound(static_cast<float>(height) * 0.75F * (1 - mark.fill));
        for (int x = mark.left; x < right; ++x)
            columns.set(x, markColours[index], from);
        if (mark.right - mark.left >= labelled)
            strip.wide.emplace_back(mark, markColours[index]);
    }
    columns.paint(scene.clipOf(row), strip.top, height);
}

} // namespace

void paintEvents(QPainter& painter, const TimelineScene& scene, const PixelArea& pixels, LabelCache& labels)
{
    const std::vector<EventColours> colours(scene.sides.begin(), scene.sides.end());
    std::vector<Strip> strips = stripsInSight(scene);
    QtConcurrent::blockingMap(
        strips, [&](Strip& strip) { paintBoxes(strip, scene, pixels, colours[strip.row->side]); });
    for (const Strip& strip : strips) {
        const TimelineRow& row = *strip.row;
        const DeviceView& view = *scene.sides[row.side].view;
        painter.setClipRect(scene.clipOf(row));
        for (const auto& [mark, colour] : strip.wide) {
            const EventRef event{row.entry->track, mark.row};
            const StringId label = view.labelOf(event);
            labels.draw(painter,
                        QPoint(scene.titleWidth() + static_cast<int>(mark.left / pixels.ratio) + 4,
                               strip.top + (row.levelHeight() - LabelCache::height) / 2),
                        static_cast<int>((mark.right - mark.left) / pixels.ratio) - 7,
                        indexOf(label) * scene.sides.size() + row.side, view.capture->strings[label],
                        colours[row.side].isDimmed(event) ? theme().muted : inkOn(colour));
        }
    }
}

QColor colourOfShade(std::size_t shade, bool isByFamily)
{
    if (isByFamily)
        return theme().of(shade < OpShades::ofAiCpu ? colourOf(allFamilies[shade]) : Colour::AiCpu);
    return shade < OpShades::mostNamed ? theme().categories.at(shade) : theme().of(Colour::NotRecorded);
}

} // namespace npuscope
