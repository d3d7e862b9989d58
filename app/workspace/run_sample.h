#pragma once

#include "io/run_source.h"
#include "questions/sample_question.h"

namespace npuscope {

/// What a sample says of a run whose first capture is a lone, plain trace of `leastBytes` or more. It is empty
/// for any other run, and if the sample cannot be read or has too few ops. Throws `Cancelled`.
std::optional<SampleAnswer> sampleRun(const RunSource& source, std::uint64_t leastBytes, Progress& progress);

} // namespace npuscope
