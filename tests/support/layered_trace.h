#pragma once

#include <string>
#include <vector>

namespace npuscope::test {

/// One call of a made-up model. Times are microseconds.
struct LayerCall {
    /// The modules around it, outermost first.
    std::vector<std::string> modules;
    std::string op;
    std::string kernel;
    int duration = 0;
    /// Of a product of `rows` x 1024 x 1024; zero for no shapes.
    int rows = 0;
    /// The range that the user marked around it and its neighbours with the same.
    std::string range{};
};

/// A Kineto trace of one step on an H100, in which each call starts a millisecond after the one before.
std::string layeredTrace(const std::vector<LayerCall>& calls);

/// `Net_0` with two `Block`s of a `Linear` and a `Norm`, all marked `forward`. Each `Norm` takes 40 µs. With
/// `trains`, a backward pass follows.
std::vector<LayerCall> twoBlocks(int linearMicros, int rows = 1024, bool trains = false);

} // namespace npuscope::test
