#pragma once

#include "base/message.h"
#include "compare/comparison.h"
#include "present/palette.h"

namespace npuscope {

struct WaterfallBar {
    struct Piece {
        Nanos from = 0;
        Nanos to = 0;
        Colour colour = Colour::Muted;
    };

    Message title;
    std::string value;
    std::vector<Piece> pieces;
    /// Each detail is a line with exact figures.
    std::vector<Message> details;
    /// The bar for the total of a side has no causes.
    std::vector<Cause> causes;
};

/// The bars lead from the base's time to the new run's, and add up exactly. `all` are the causes by family or
/// by line of the budget.
std::vector<WaterfallBar> waterfallBars(const Comparison& comparison, std::span<const Cause> all,
                                        const Message& baseName, const Message& otherName);

} // namespace npuscope
