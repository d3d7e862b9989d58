#pragma once

#include "base/message.h"
#include "compare/comparison.h"
#include "present/palette.h"

namespace npuscope {

/// A bar that goes from zero to the change of one cause, or of all the small ones together.
struct CauseBar {
    struct Piece {
        Nanos from = 0;
        Nanos to = 0;
        Colour colour = Colour::Muted;
    };

    Message title;
    Nanos delta = 0;
    std::vector<Piece> pieces;
    /// Each detail is a line with exact figures.
    std::vector<Message> details;
    std::vector<Cause> causes;
};

/// The bars add up to the difference exactly. Each has the colour that its ops have in the timelines. `all` is
/// one of the comparison's lists of causes.
std::vector<CauseBar> causeBars(const Comparison& comparison, std::span<const Cause> all);

} // namespace npuscope
