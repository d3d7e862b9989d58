#pragma once

#include "hotspots/hotspots.h"
#include "questions/subject.h"

namespace npuscope {

// The line above a sheet's table, which tells a reader what the figures are about.

/// "Run: llama · rank 2, device 4"
Message captionOf(const Subject& subject);
/// "Run: llama · ranks 0–3". `ranks` are some of the run's.
Message captionOfRanks(const Run& run, std::span<const RankPtr> ranks);
/// "npu (rank 0, device 0)". The figures may be null.
Message nameWithPlace(const Message& name, const FiguresPtr& figures);
/// "Base: gpu (device 0) · New: npu (rank 0, device 0)"
Message captionOfPair(const Message& baseName, const FiguresPtr& base, const Message& otherName,
                      const FiguresPtr& other);
/// `caption`, and then the range and the filters of `query`, whose range is one of the subject's.
Message withChoiceOfOps(const Message& caption, const Subject& subject, const HotspotQuery& query);

/// The number of the subject's step that `range` covers exactly, if there is one.
std::optional<std::int64_t> stepNumberOfRange(const Subject& subject, TimeRange range);

} // namespace npuscope
