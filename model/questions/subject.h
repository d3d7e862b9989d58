#pragma once

#include "job/run.h"

namespace npuscope {

/// What a question is about: one device of a run, or a run that has none.
struct Subject {
    RunPtr run;
    /// The capture of the device. For a run with no device it is the first capture, which may be empty.
    CapturePtr capture;
    /// The figures are null for a run with no device.
    FiguresPtr figures;

    bool has(Capability capability) const { return figures && figures->has(capability); }
    /// The steps of the device or, without one, those that the host marked.
    const std::vector<Step>& steps() const { return figures ? figures->device->steps : capture->hostSteps; }
};

} // namespace npuscope
