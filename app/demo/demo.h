#pragma once

#include "io/input_error.h"
#include "present/catalogue.h"

namespace npuscope {

/// Writes four synthetic runs of one model, in the real formats: `slow`, `slow-mixed`, `fixed` and `gpu`;
/// `cluster`, a job of 32 ranks; and a transformer as `llm-gpu` and `llm-npu`. The same bytes every time.
/// Throws `OutputError`, and never writes over a folder that is not its own.
void writeDemo(const Path& folder, Translator translate);

} // namespace npuscope
