#pragma once

#include "timeline/highlight.h"
#include "timeline/op_shades.h"

#include <QCoreApplication>
#include <QHash>
#include <QSet>

namespace npuscope {

/// One run on the timeline.
struct TimelineSide {
    ViewPtr view;
    /// The capture's time that lies at zero on the ruler.
    Nanos origin = 0;
    QString title;
    /// The stretch being compared; what lies outside it is veiled.
    std::optional<TimeRange> window;
    std::optional<EventRef> selection;
    HighlightPtr highlight;
    /// Whether the side's steps, host and counters are left out.
    bool hasOnlyOps = false;
    /// Without shades, ops have the colours of their units.
    ShadesPtr shades{};
};

struct TimelineRow {
    // NOLINTNEXTLINE(performance-enum-size): with a size, the lupdate of Qt 6.8 loses track of the class below.
    enum class Kind { Group, Steps, Phases, Layers, Utilization, Events, Counter };

    Kind kind = Kind::Group;
    std::size_t side = 0;
    /// Names the row in `TimelineRows`' sets, across runs.
    QString key;
    QString title;
    const LaneEntry* entry = nullptr;
    bool foldable = false;
    bool folded = false;
    bool pinned = false;
    /// The distance from the top of the rows, before scrolling.
    int y = 0;
    int height = 0;
    /// The height that is added to each level of ops, and to the utilization, to fit the room.
    int growth = 0;

    static constexpr int inset = 2;
    /// The height and the count of levels apply only to rows of events.
    int levelHeight() const { return entry->track ? 17 : 21 + growth; }
    int levelCount() const { return folded ? 1 : static_cast<int>(entry->lane->levelCount()); }
};

/// Which lanes are shown, in what order and how tall. Pinned rows come first and do not scroll.
class TimelineRows {
    Q_DECLARE_TR_FUNCTIONS(TimelineRows)

public:
    bool byStream = false;
    /// Whether to show more than the ops.
    bool withHost = true;
    bool withLibraryFrames = false;
    bool withFlatCounters = false;
    /// A lane is shown only if its title, or its group's, holds this text.
    QString filter;

    /// `room` is the height that there is without scrolling.
    void build(const std::vector<TimelineSide>& sides, int room);
    const std::vector<TimelineRow>& all() const { return m_rows; }
    int height() const { return m_rows.empty() ? 0 : m_rows.back().y + m_rows.back().height; }
    int pinnedHeight() const { return m_pinnedHeight; }
    /// The row and level on which an event is drawn; nothing if it is folded away or hidden.
    std::optional<std::pair<const TimelineRow*, int>> place(std::size_t side, EventRef event) const;

    // These take effect with the next `build`.
    void toggleFold(const TimelineRow& row) { m_folded[row.key] = !row.folded; }
    void togglePin(const TimelineRow& row);
    void hide(const TimelineRow& row) { m_hidden += row.key; }
    void showAll() { m_hidden.clear(); }
    int hiddenCount() const { return static_cast<int>(m_hidden.size()); }
    /// Unfolds and shows whatever hides the event.
    void uncover(const TimelineSide& side, std::size_t sideIndex, EventRef event);

private:
    void addGroup(std::size_t side, const QString& key, const QString& title, bool startsFolded,
                  std::vector<TimelineRow> lanes);
    std::vector<TimelineRow> deviceRows(const TimelineSide& side) const;

    std::vector<TimelineRow> m_rows;
    int m_pinnedHeight = 0;
    QHash<QString, bool> m_folded;
    QSet<QString> m_pinned;
    QSet<QString> m_hidden;
};

} // namespace npuscope
