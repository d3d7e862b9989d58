#pragma once

#include "replay/tasks.h"

namespace npuscope {

/// A host call that waits for the device.
struct BlockingCall {
    SliceRef call;
    /// The tasks that must end before it does.
    std::vector<const StreamTask*> awaited{};
    /// Whether it waits only for the start of the awaited task.
    bool awaitsStart = false;
    /// Whether the launch queue is emptied before it starts.
    bool drainsQueue = false;
};

/// Finds the calls that block, and moves the sending of their own tasks to their start if the device was busy.
std::vector<BlockingCall> findBlockingCalls(const DeviceFigures& figures, const HostThreads& threads,
                                            DeviceTasks& tasks);

} // namespace npuscope
