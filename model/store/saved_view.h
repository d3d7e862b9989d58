#pragma once

#include "store/attachments.h"

namespace npuscope {

// What a window shows, in a form that outlasts it. Back and Forward, a change of language, the next start and
// Save As all use it. Each of them keeps a list of runs beside it.

struct SavedRank {
    /// The index of the run in that list.
    std::size_t run = 0;
    std::optional<int> rank{};
    /// A run that has no device has none here.
    std::optional<int> device{};
};

/// The part of a run that is compared.
struct SavedWindow {
    /// The key of a `WindowKind`, which decides what is used of the rest.
    std::string kind;
    StepKind stepKind = StepKind::Plain;
    std::int64_t step = 0;
    TimeRange range{};
    std::string name{};
};

struct SavedSide {
    SavedRank place;
    /// There is no window while the user leaves the choice of both sides to the page.
    std::optional<SavedWindow> window{};
};

struct SavedComparison {
    SavedSide base;
    SavedSide other;
    bool showsSeries = false;
    /// The key of a `Matching`. It is empty until the page has chosen one.
    std::string matching{};
    std::map<std::string, std::string> pairs{};
    /// The work of each side as the user stated it, or zero.
    std::int64_t baseWork = 0;
    std::int64_t otherWork = 0;
    bool countsTokens = false;
    /// Its times count from the start of the windows.
    KeptTimeline timeline{};
};

/// Events of the rank on show.
struct SavedEvents {
    /// The rows below mean nothing for a rank with another number of ops.
    std::uint64_t opCount = 0;
    /// The selected event, which is a slice if it has a track.
    std::optional<Row> row{};
    std::optional<std::uint32_t> track{};
    /// The ops that the tables are limited to, in order. Null stands for no limit.
    std::shared_ptr<const std::vector<Row>> filter{};
    std::string filterName{};
};

/// The state of a page's tabs, lists and fields, by their keys.
using PageChoices = std::map<std::string, std::string>;

struct SavedView {
    /// The key of the page.
    std::string page;
    SavedRank shown{};
    std::optional<TimeRange> range{};
    bool rangeIsGap = false;
    SavedEvents events{};
    PageChoices choices{};
    std::optional<SavedComparison> comparison{};
};

/// A run as the settings hold it: how to open it again, and what the user did with it.
struct KeptRun {
    /// The path is empty for a run that cannot be opened again, such as pasted text.
    std::string path;
    std::string name{};
    RunOptions options{};
    /// The files that the user attached to it.
    std::vector<std::string> attached{};
    /// The time that its first capture recorded. It tells the run from a later one in the same place.
    std::optional<TimeRange> extent{};
    KeptTimeline timeline{};
    /// The marks that came with a saved run, before the user changed any.
    std::vector<TimeMark> marksOfFile{};
    /// Whether `extent` is only that of the tables, which were read ahead of the trace.
    bool wasPreview = false;
    /// The folders of ranks that the user added to it.
    std::vector<std::string> addedRanks{};
};

struct KeptSession {
    std::vector<KeptRun> runs;
    SavedView view{};
};

} // namespace npuscope
