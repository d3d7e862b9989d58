#pragma once

#include "base/progress.h"
#include "io/input_error.h"
#include "store/capture_builder.h"

namespace npuscope {

/// The tables of one device in a MindSpore 1.x folder. Any path may be empty.
struct MindSporeFiles {
    Path timeline;
    Path aiCpu;
    Path steps;
    Path averages;
    Path nodes;
};

/// A table that cannot be read is reported and passed over. Returns whether any could be.
bool readMindSporeTables(int device, const MindSporeFiles& files, CaptureBuilder& builder);

} // namespace npuscope
