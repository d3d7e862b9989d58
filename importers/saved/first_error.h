#pragma once

#include "store/attachments.h"

namespace npuscope {

/// What releases up to 0.2 saved of a log's errors, whether the job survived them or not.
struct FirstError {
    std::string text;
    std::uint64_t line = 0;
    std::uint64_t lastErrorLine = 0;
};

/// Gives such a log its one launch, which crashed if no step follows its last error.
void settleEnding(TrainingLog& log, const std::optional<FirstError>& first);

} // namespace npuscope
