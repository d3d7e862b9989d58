#pragma once

#include "store/capture.h"
#include "support/files.h"

namespace npuscope::test {

/// A trace event. `pid`, `tid` and `time` are JSON; `rest` is more members.
std::string event(std::string_view phase, std::string_view name, std::string_view pid, std::string_view tid,
                  std::string_view time, std::string_view rest = {});
/// Times are microseconds.
std::string slice(std::string_view category, std::string_view name, int pid, int tid, double start,
                  double duration, std::string_view args = {});
std::string processName(int pid, std::string_view name);
std::string threadName(int pid, int tid, std::string_view name);
std::string eventArray(const std::vector<std::string>& events);

/// "sender > receiver" for each edge of that kind between two slices, in the order of the senders.
Lines edgeLines(const Capture& capture, EdgeKind kind);

/// A torch_npu folder of three steps of 1 ms, 1 ms apart from 1 s on. In each, counted from its start:
///
///     host    aten::conv2d 10-90 around aclnnConv 20-80, called from model.py(12); aten::cat 110-150;
///     aten::item 520-680 device  TransData 100-120 and Conv2D 130-330 on AI Core; Cast 340-350 on AI Core;
///     Cast 400-500 on AI CPU;
///             an all-reduce from 700 to 900 that starts `lateBy` µs later
///
/// Memory peaks at 3 MB in the first step.
Files torchNpuFiles(int rank, int lateBy = 0);
/// That many of those. The all-reduce of rank 1 is 120 µs late.
Files torchNpuJob(int ranks);

/// A Kineto trace of that rank, with one kernel.
std::string gpuRank(int rank);

/// A Kineto trace of one step of 10 ms on an H100. `Net_0` holds `Linear_0`, `Linear_1` and `ReLU_0`, called
/// from line 5 of `net.py`.
///
///     Linear_0  a product of 1024 x 1024 x 1024 for 10 µs; in the backward pass a kernel of 30 µs
///     Linear_1  the same product, in two kernels of 15 and 5 µs
///     ReLU_0    7 µs
///
/// There are also 3 µs outside the modules, 2 µs with no launch and an all-reduce of 50 µs. The device idles
/// while the host is in `aten::item`, from 2 to 8 ms.
std::string tracedModel();

} // namespace npuscope::test
