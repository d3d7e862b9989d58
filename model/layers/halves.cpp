#include "layers/halves.h"

#include <map>

namespace npuscope {

namespace {

/// A piece of a sweep. It starts at a core, or at a norm that follows a matmul.
struct SweepPiece {
    std::size_t first = 0;
    std::size_t end = 0;
    bool startsAtCore = false;
    int matmuls = 0;
    bool hasActivation = false;
    bool hasExpert = false;
    /// A hash of the types of its landmarks.
    std::uint64_t signature = 0;

    bool mayBeFeedForward() const { return !startsAtCore && (matmuls >= 2 || (matmuls == 1 && hasExpert)); }
};

std::vector<SweepPiece> cutIntoPieces(std::span<const SkeletonOp> ops)
{
    std::vector<SweepPiece> pieces(1);
    for (std::size_t at = 0; at < ops.size(); ++at) {
        const SkeletonOp& op = ops[at];
        if (op.isCore || (op.isNorm() && pieces.back().matmuls > 0)) {
            pieces.back().end = at;
            pieces.push_back({.first = at, .startsAtCore = op.isCore});
        }
        if (!op.isLandmark())
            continue;
        SweepPiece& piece = pieces.back();
        piece.matmuls += op.isMatmul() ? 1 : 0;
        piece.hasActivation = piece.hasActivation || op.role == OpRole::Activation;
        piece.hasExpert = piece.hasExpert || op.isExpert();
        piece.signature = (piece.signature ^ indexOf(op.type)) * 0x9E3779B97F4A7C15 + 1;
    }
    pieces.back().end = ops.size();
    return pieces;
}

/// Whether the piece after the one that starts at a core is a feed-forward half.
bool isFollowedByFeedForward(std::span<const SweepPiece> pieces, std::size_t ofCore)
{
    if (ofCore + 1 == pieces.size() || !pieces[ofCore + 1].mayBeFeedForward())
        return false;
    const SweepPiece& second = pieces[ofCore + 1];
    // In a parallel block, the feed-forward ops follow the core with no norm between.
    if (pieces[ofCore].hasActivation && !second.hasActivation && !second.hasExpert)
        return false;
    // With no matmul left before the next core, the piece is that core's projections.
    for (const SweepPiece& later : pieces.subspan(ofCore + 2)) {
        if (later.startsAtCore || later.matmuls > 0)
            return !later.startsAtCore;
    }
    return true;
}

/// Returns whether it marked any.
bool markUnknownCores(std::span<SkeletonOp> ops, std::span<const SweepPiece> pieces)
{
    std::map<std::uint64_t, int> feedForwardHalves;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        if (pieces[piece].startsAtCore && isFollowedByFeedForward(pieces, piece) &&
            (pieces[piece + 1].hasActivation || pieces[piece + 1].hasExpert))
            ++feedForwardHalves[pieces[piece + 1].signature];
    }
    const auto isKnownHalf = [&](const SweepPiece& piece) {
        const auto found = feedForwardHalves.find(piece.signature);
        return found != feedForwardHalves.end() && found->second >= 2;
    };
    bool hasMarked = false;
    for (std::size_t piece = 1; piece < pieces.size(); ++piece) {
        const SweepPiece& before = pieces[piece - 1];
        if (before.startsAtCore || before.matmuls == 0 || !isKnownHalf(pieces[piece]) || isKnownHalf(before))
            continue;
        // An attention half has a matmul into it and one out of it, with perhaps a norm between them.
        const bool hasMatmulInto = before.matmuls >= 2 || (piece >= 2 && !pieces[piece - 2].startsAtCore &&
                                                           !isKnownHalf(pieces[piece - 2]));
        std::size_t matmulOut = before.end - 1;
        while (!ops[matmulOut].isMatmul())
            --matmulOut;
        if (hasMatmulInto && matmulOut > before.first && !ops[matmulOut - 1].isMatmul()) {
            ops[matmulOut - 1].isCore = true;
            hasMarked = true;
        }
    }
    return hasMarked;
}

std::size_t lastLandmarkOf(std::span<const SkeletonOp> ops, const SweepPiece& half)
{
    std::size_t last = half.first;
    // With no activation to go by, the second matmul is the last that every such half has.
    int wantedMatmuls = 2;
    for (std::size_t at = half.first; at < half.end; ++at) {
        if (ops[at].role == OpRole::Activation) {
            wantedMatmuls = 1;
        } else if (ops[at].isExpert() || (ops[at].isMatmul() && wantedMatmuls > 0)) {
            last = at;
            wantedMatmuls -= ops[at].isMatmul() ? 1 : 0;
        }
    }
    return last;
}

/// A layer keeps more cores than is usual only if a third of its neighbours have as many. Otherwise the first
/// of them belong to something that could not be split, and the joint before the layer gets them.
void dropUnusualCores(std::span<const SkeletonOp> ops, std::vector<LayerMarks>& layers)
{
    constexpr std::size_t reach = 8;
    std::vector<int> counts;
    std::ranges::transform(layers, std::back_inserter(counts), &LayerMarks::cores);
    for (std::size_t index = 0; index < layers.size() && layers.size() > 1; ++index) {
        const std::size_t first = index - std::min(index, reach);
        const std::span near =
            std::span(counts).subspan(first, std::min(layers.size(), index + reach + 1) - first);
        LayerMarks& layer = layers[index];
        const auto othersWithAsMany = [&] {
            return std::ranges::count_if(near, [&](int count) { return count >= layer.cores; }) - 1;
        };
        for (; layer.cores > 1 && othersWithAsMany() * 3 < std::ssize(near) - 1; --layer.cores) {
            ++layer.core;
            while (!ops[layer.core].isCore)
                ++layer.core;
        }
    }
}

/// A norm that is written out in small ops leaves no word of its own in the backward pass. It shows as a power
/// between two matmuls, with no activation there.
void markSpelledBackwardNorms(Skeleton& ops)
{
    std::optional<std::size_t> power;
    bool hasOtherLandmark = false;
    for (std::size_t at = 0; at <= ops.size(); ++at) {
        if (at == ops.size() || ops[at].isMatmul()) {
            if (power && !hasOtherLandmark)
                ops[*power].role = OpRole::SpelledNorm;
            power.reset();
            hasOtherLandmark = false;
        } else if (ops[at].role == OpRole::Power) {
            power = at;
        } else if (ops[at].isLandmark()) {
            hasOtherLandmark = true;
        }
    }
}

} // namespace

std::vector<LayerMarks> markLayers(std::span<SkeletonOp> ops)
{
    std::vector<SweepPiece> pieces = cutIntoPieces(ops);
    if (markUnknownCores(ops, pieces))
        pieces = cutIntoPieces(ops);
    std::vector<LayerMarks> layers;
    LayerMarks open{.cores = 0};
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        if (!pieces[piece].startsAtCore)
            continue;
        if (open.cores++ == 0)
            open.core = pieces[piece].first;
        if (!isFollowedByFeedForward(pieces, piece))
            continue;
        const SweepPiece& half = pieces[piece + 1];
        layers.push_back({open.core, half.first, lastLandmarkOf(ops, half), half.end, open.cores});
        open.cores = 0;
    }
    dropUnusualCores(ops, layers);
    return layers;
}

void turnToModelOrder(Skeleton& ops)
{
    std::ranges::reverse(ops);
    std::size_t norms = 0;
    std::size_t cores = 0;
    for (SkeletonOp& op : ops) {
        if (!op.isBackward && !op.fitsEitherPhase && (op.isNorm() || op.role == OpRole::Activation))
            op.role = OpRole::None;
        op.isCore = op.isCore && op.isBackward;
        norms += op.isNorm() ? 1 : 0;
        cores += op.isCore ? 1 : 0;
    }
    if (norms < cores)
        markSpelledBackwardNorms(ops);
}

} // namespace npuscope
