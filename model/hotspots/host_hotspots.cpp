#include "hotspots/host_hotspots.h"

#include "base/number_map.h"
#include "base/parallel.h"
#include "device/idle_pieces.h"
#include "layers/call_paths.h"
#include "ops/gaps.h"
#include "ops/names.h"

#include <tuple>

namespace npuscope {

namespace {

constexpr TimeRange allRecordedTime{-latestTime, latestTime + longestDuration};

struct HostCallSum {
    HostHotspot hotspot;
    Nanos longestSelfTime = -1;
    /// The track and the end of the outermost call that is open.
    std::pair<std::uint32_t, Nanos> openUntil{0, std::numeric_limits<Nanos>::min()};
};

void addHostCalls(const SliceTable& slices, std::uint32_t track, TimeRange range,
                  tsl::robin_map<StringId, HostCallSum>& sums)
{
    const auto last =
        static_cast<Row>(std::ranges::lower_bound(slices.start, range.end) - slices.start.begin());
    std::vector<Nanos> selfTimes(last);
    for (Row row = 0; row < last; ++row) {
        const Nanos time = range.overlapWith(slices.range(row));
        selfTimes[row] += time;
        if (const std::optional<Row> parent = slices.parentOf(row))
            selfTimes[*parent] -= time;
    }
    for (Row row = 0; row < last; ++row) {
        const Nanos time = range.overlapWith(slices.range(row));
        if (time == 0 || slices.role[row] == SliceRole::StepMark)
            continue;
        HostCallSum& sum = sums[slices.name[row]];
        // Children that overlap each other can cover more than their parent.
        const Nanos selfTime = std::max<Nanos>(0, selfTimes[row]);
        ++sum.hotspot.count;
        sum.hotspot.selfTime += selfTime;
        if (const std::pair end(track, slices.range(row).end); end > sum.openUntil) {
            sum.hotspot.time += time;
            sum.openUntil = end;
        }
        if (selfTime > sum.longestSelfTime) {
            sum.longestSelfTime = selfTime;
            sum.hotspot.longest = {track, row};
        }
    }
}

/// The call to name for a moment in `innermost`: the outermost op or runtime call that no Python function is
/// inside of.
template <class Test>
Row calledSlice(const SliceTable& slices, Row innermost, Test& isLibraryOp)
{
    Row called = innermost;
    for (std::optional<Row> row = innermost; row; row = slices.parentOf(*row)) {
        const SliceRole role = slices.role[*row];
        if (isPythonCall(role) || isNamedRange(role) || role == SliceRole::StepMark ||
            role == SliceRole::Backward)
            break;
        if (role != SliceRole::FrameworkOp || slices.role[called] != SliceRole::FrameworkOp ||
            isLibraryOp(slices.name[*row]))
            called = *row;
    }
    return called;
}

/// The name and the role of the call that a piece is charged to.
template <class Test>
std::pair<StringId, SliceRole> callOf(const Capture& capture, const IdlePiece& piece, Test& isLibraryOp)
{
    if (!piece.call)
        return {StringId::None, SliceRole::None};
    const SliceTable& slices = capture.tracks[piece.call.track].slices;
    const Row called = calledSlice(slices, piece.call.row, isLibraryOp);
    return {slices.name[called], slices.role[called]};
}

struct IdleSum {
    IdleCause cause;
    Nanos longestPiece = 0;
    std::optional<Nanos> lastGap{};

    void add(const IdlePiece& piece)
    {
        cause.tally.time += piece.range.length();
        if (lastGap != piece.gap.start)
            ++cause.tally.count;
        lastGap = piece.gap.start;
        if (piece.range.length() > longestPiece) {
            longestPiece = piece.range.length();
            cause.longestGap = piece.gap;
        }
    }

    /// `later` is of other gaps.
    void add(const IdleSum& later)
    {
        cause.tally = {cause.tally.count + later.cause.tally.count, cause.tally.time + later.cause.tally.time};
        if (later.longestPiece > longestPiece) {
            longestPiece = later.longestPiece;
            cause.longestGap = later.cause.longestGap;
        }
    }
};

template <class Key>
std::vector<IdleCause> longestFirst(std::map<Key, IdleSum> sums)
{
    std::vector<IdleCause> causes;
    causes.reserve(sums.size());
    for (auto& [key, sum] : sums)
        causes.push_back(std::move(sum.cause));
    std::ranges::stable_sort(causes, std::greater(), [](const IdleCause& cause) { return cause.tally.time; });
    return causes;
}

/// The idle pieces of some ranges, each with the call site of its host call.
class IdleCauseFinder {
public:
    IdleCauseFinder(const DeviceFigures& figures, std::span<const TimeRange> ranges,
                    std::optional<BudgetLine> only)
        : m_capture(*figures.device.capture)
    {
        const IdleDetail detail = only == BudgetLine::IdleHost ? IdleDetail::LinesOnly : IdleDetail::WithCalls;
        const std::vector<Coverage> portions = idlePortionsOf(figures, Coverage(ranges));
        m_portions.resize(portions.size());
        std::vector<std::vector<SliceRef>> calls(portions.size());
        forEachInParallel(portions.size(), [&](std::size_t portion) {
            auto isLibraryOp = namesWith(NameTrait::LibraryOp, m_capture.strings);
            std::vector<ChargedPiece> pieces;
            std::vector<SliceRef> ofPieces;
            forEachIdlePiece(figures, portions[portion], detail, [&](const IdlePiece& piece) {
                if (!only || piece.line == *only) {
                    appendTo(pieces, {piece, callOf(m_capture, piece, isLibraryOp)});
                    appendTo(ofPieces, piece.call);
                }
            });
            m_portions[portion] = std::move(pieces);
            calls[portion] = std::move(ofPieces);
        });
        m_paths = placeCalls(m_capture, PathKind::Stack, concatenated(calls));
    }

    /// The causes of the gaps that start in `range`, longest first.
    std::vector<IdleCause> causesIn(TimeRange range) const
    {
        std::map<std::tuple<BudgetLine, std::string_view, std::string_view, bool>, IdleSum> sums;
        // Most pieces repeat one of a few hundred pairs of call and call site, which numbers find faster than
        // names.
        std::array<NumberMap<IdleSum*>, allBudgetLines.size()> known;
        const auto add = [&](const ChargedPiece& charged, CallPaths::Node node) {
            const IdlePiece& piece = charged.piece;
            const auto [name, role] = charged.call;
            const std::uint64_t key =
                std::uint64_t{node} << 33 | indexOf(name) << 1 | std::uint64_t{piece.wasLaunched};
            IdleSum*& sum = known[static_cast<std::size_t>(piece.line)][key];
            if (!sum) {
                const std::string_view call = shortFrameName(m_capture.strings[name]);
                const std::string& site = m_paths[node].name.text;
                const IdleSum empty{{piece.line, std::string(call), role, site, piece.wasLaunched}};
                sum = &sums.try_emplace({piece.line, call, site, piece.wasLaunched}, empty).first->second;
            }
            sum->add(piece);
        };
        std::span<const CallPaths::Place> places = m_paths.places;
        for (const std::vector<ChargedPiece>& pieces : m_portions) {
            const auto firstFrom = [&](Nanos time) -> std::size_t {
                return std::ranges::lower_bound(pieces, time, {},
                                                [](const ChargedPiece& each) { return each.piece.gap.start; }) -
                       pieces.begin();
            };
            for (std::size_t index = firstFrom(range.start), end = firstFrom(range.end); index < end; ++index)
                add(pieces[index], places[index].node);
            places = places.subspan(pieces.size());
        }
        return longestFirst(std::move(sums));
    }

private:
    struct ChargedPiece {
        IdlePiece piece;
        /// The name and the role of the call that it is charged to.
        std::pair<StringId, SliceRole> call;
    };

    const Capture& m_capture;
    /// The pieces are in the order of their gaps.
    std::vector<std::vector<ChargedPiece>> m_portions;
    /// The paths have one entry in `places` for each piece.
    CallPaths m_paths;
};

/// The op that ends last among those that start before `time`.
std::optional<Row> lastOpBefore(const DeviceFigures& figures, Nanos time)
{
    const std::span<const TimeRange> earlier = figures.activity.busy().piecesIn({-latestTime, time});
    if (earlier.empty())
        return std::nullopt;
    const OpTable& ops = figures.device->ops;
    for (Row row = ops.firstFrom(time); row-- > 0;) {
        if (ops.range(row).end == earlier.back().end)
            return row;
    }
    return std::nullopt;
}

IdleGap gapOf(const DeviceFigures& figures, TimeRange range, std::span<const IdleCause> causes)
{
    const OpTable& ops = figures.device->ops;
    IdleGap gap{.range = range, .before = lastOpBefore(figures, range.start)};
    if (const Row next = ops.firstFrom(range.end); next < ops.timedCount())
        gap.after = next;
    const auto isKnown = [](const IdleCause& cause) { return !cause.call.empty() || cause.wasLaunched; };
    if (const auto cause = std::ranges::find_if(causes, isKnown); cause != causes.end())
        gap.cause = *cause;
    return gap;
}

} // namespace

std::vector<HostHotspot> findHostHotspots(const Capture& capture, std::optional<TimeRange> range)
{
    tsl::robin_map<StringId, HostCallSum> sums;
    const HostOutline host(capture);
    for (const std::uint32_t track : host.threads)
        addHostCalls(capture.tracks[track].slices, track, range.value_or(allRecordedTime), sums);
    std::vector<HostHotspot> rows;
    rows.reserve(sums.size());
    for (const auto& [name, sum] : sums)
        rows.emplace_back(sum.hotspot).name = shortFrameName(capture.strings[name]);
    std::ranges::sort(rows, {}, [](const HostHotspot& row) {
        return std::tuple(-row.selfTime, std::string_view(row.name), row.longest.track, row.longest.row);
    });
    return rows;
}

std::vector<IdleCause> findIdleCauses(const DeviceFigures& figures, std::span<const TimeRange> ranges,
                                      std::optional<BudgetLine> only)
{
    return IdleCauseFinder(figures, ranges, only).causesIn(allRecordedTime);
}

std::vector<IdleGap> longestIdleGaps(const DeviceFigures& figures, std::size_t limit)
{
    // Steps that touch are one stretch, so that a gap across their border is one gap.
    const Coverage window(figures.windowRanges);
    std::vector<TimeRange> ranges;
    for (const TimeRange stretch : window.pieces())
        forEachGapIn(figures.activity.busy(), stretch, [&](TimeRange gap) { appendTo(ranges, gap); });
    const auto kept = ranges.begin() + std::min(limit, ranges.size());
    std::ranges::partial_sort(ranges, kept, {},
                              [](TimeRange gap) { return std::pair(-gap.length(), gap.start); });
    ranges.erase(kept, ranges.end());

    std::vector<TimeRange> byStart = ranges;
    std::ranges::sort(byStart, {}, &TimeRange::start);
    const IdleCauseFinder finder(figures, byStart, std::nullopt);
    std::vector<IdleGap> gaps;
    gaps.reserve(ranges.size());
    for (const TimeRange range : ranges)
        gaps.push_back(gapOf(figures, range, finder.causesIn(range)));
    return gaps;
}

ExplainedGap explainIdleGap(const DeviceFigures& figures, TimeRange gap)
{
    std::vector<IdleCause> causes = findIdleCauses(figures, {&gap, 1});
    return {gapOf(figures, gap, causes), causes};
}

std::vector<IdleCause> findIdleCalls(const DeviceFigures& figures, std::span<const TimeRange> ranges)
{
    using Key = std::pair<BudgetLine, std::string_view>;
    const Capture& capture = *figures.device.capture;
    const std::vector<Coverage> portions = idlePortionsOf(figures, Coverage(ranges));
    std::vector<std::map<Key, IdleSum>> ofPortions(portions.size());
    forEachInParallel(portions.size(), [&](std::size_t portion) {
        auto isLibraryOp = namesWith(NameTrait::LibraryOp, capture.strings);
        PerBudgetLine<tsl::robin_map<StringId, IdleSum*>> known;
        forEachIdlePiece(figures, portions[portion], IdleDetail::WithCalls, [&](const IdlePiece& piece) {
            const StringId name = callOf(capture, piece, isLibraryOp).first;
            IdleSum*& sum = known[piece.line][name];
            if (!sum)
                sum = &ofPortions[portion][{piece.line, shortFrameName(capture.strings[name])}];
            sum->add(piece);
        });
    });
    std::map<Key, IdleSum> sums;
    for (const std::map<Key, IdleSum>& ofPortion : ofPortions) {
        for (const auto& [key, sum] : ofPortion)
            sums.try_emplace(key, IdleSum{{key.first, std::string(key.second)}}).first->second.add(sum);
    }
    return longestFirst(std::move(sums));
}

std::map<std::string, Nanos> sumIdleTimeByCall(const DeviceFigures& figures, std::span<const TimeRange> ranges)
{
    if (figures.device.capture->tracks.empty())
        return {};
    std::map<std::string, Nanos> byCall;
    for (const IdleCause& cause : findIdleCalls(figures, ranges))
        byCall[cause.call] += cause.tally.time;
    byCall.erase("");
    return byCall;
}

} // namespace npuscope
