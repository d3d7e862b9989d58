#pragma once

#include "logs/cues.h"
#include "store/raw_samples.h"

namespace npuscope {

/// What a line says of the step time.
struct StepReading {
    /// The place of its dialect in `allDialects`.
    std::size_t dialect = 0;
    /// The value means what `RawStep::value` does. There is none if the line is of this dialect but gives no
    /// step time.
    std::optional<double> value;
    /// The wait for data, in seconds.
    std::optional<double> dataWait;
    /// Only a progress bar has a counter and a total.
    std::string_view counter;
    std::string_view total;
    std::string_view title;
    /// What follows the reading on its line, where another process may have written its own.
    std::string_view rest;
};

/// Reads the line by the first dialect that it matches.
std::optional<StepReading> readStepTime(std::string_view line, const Cues& cues);

/// Whether the line is of validation, or an epoch's means.
bool isEvaluation(std::string_view line, const Cues& cues);

std::optional<double> readLoss(std::string_view line, const Cues& cues);

/// Reads a training loss with a longer name, such as `train_loss`.
std::optional<double> readNamedLoss(std::string_view line, const Cues& cues);

} // namespace npuscope
