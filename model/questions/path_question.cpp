#include "questions/path_question.h"

#include <algorithm>

namespace npuscope {

LitPath askLitPath(const Replay& replay)
{
    LitPath lit{.window = replay.window().range,
                .path = replay.path(),
                .remark = replay.refusal().empty() ? Message("whatif.path-is-no-gain") : replay.refusal()};
    const HostThreads& threads = replay.threads();
    std::vector<std::vector<PathPiece>> piecesOfThread(threads.count());
    for (const PathPiece& piece : lit.path.pieces) {
        if (piece.op)
            lit.ops.push_back(*piece.op);
        if (piece.thread)
            piecesOfThread[*piece.thread].push_back(piece);
    }
    std::ranges::sort(lit.ops);
    lit.ops.erase(std::ranges::unique(lit.ops).begin(), lit.ops.end());

    // Several tracks can stand for one thread, so each gets only what lies in its own calls.
    std::map<std::uint32_t, Nanos> doneUntil;
    for (const SliceRef call : threads.calls()) {
        const TimeRange range = threads.rangeOf(call);
        Nanos& done = doneUntil.try_emplace(call.track, range.start).first->second;
        const Nanos from = std::max(done, range.start);
        if (from >= range.end)
            continue;
        done = range.end;
        const std::vector<PathPiece>& pieces = piecesOfThread[threads.of(call)];
        auto piece =
            std::ranges::upper_bound(pieces, from, {}, [](const PathPiece& each) { return each.range.end; });
        for (; piece != pieces.end() && piece->range.start < range.end; ++piece)
            lit.stretches[call.track].push_back(
                {{std::max(from, piece->range.start), std::min(range.end, piece->range.end)}, piece->part});
    }
    return lit;
}

} // namespace npuscope
