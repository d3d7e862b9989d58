#pragma once

#include "base/pattern.h"

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <span>
#include <string>

namespace npuscope {

// The tables of `resources/knowledge/logs.json`.

/// What the name of a printed number, or the words of its line, tell.
enum class LogWord : std::uint8_t {
    Counter,
    BatchCounter,
    Epoch,
    /// Overrules the three above.
    NoCounter,
    /// A line whose unnamed counter is of samples.
    CountsSamples,
    StepTime,
    EpochTime,
    /// A word for a time that does not say of what.
    BareTime,
    AnyTime,
    /// The time of a part of a step, of other work, or yet to come.
    OtherTime,
    SinceStart,
    Mean,
    /// Steps a second.
    StepRate,
    /// Anything a second.
    Rate,
    DataWait,
    Milliseconds,
    Microseconds,
    Seconds,
    /// A loss other than that of a validation.
    Loss,
    /// A loss, an accuracy, a learning rate or the like.
    Training,
    /// Evaluating, loading and the like, which have counters too.
    OtherWork,
    FrameworkMessage,
    /// A file's name or a piece of code, which names no quantity.
    FileName,
    /// Anything that may hold training up.
    Pause,
};

bool hasLogWord(LogWord word, std::string_view text);

/// How sure it is that a number is the time of a step. A step time is the most trusted number.
enum class Trust : std::uint8_t {
    /// The number is only offered to the user.
    None,
    /// A run's whole time, over its steps.
    Total,
    /// The number's name and unit say what it is.
    Explicit,
    /// A clock, over a counter of steps.
    Clock,
    /// A number that such a clock agrees with.
    Confirmed,
    /// The line of a known producer.
    Producer,
};

/// One way to print a step time. It has at most one of `time`, `line` and `column`. With none it is read by
/// code.
struct Dialect {
    std::string name;
    Trust trust = Trust::Producer;
    /// Its group is the time. It is tried on every line that has `cue`, so that a long log loses no sample.
    std::optional<Pattern> time;
    std::string cue;
    /// The unit of `time` is "s", "ms", "per second" or "samples".
    std::string unit;
    /// Its group is the wait for data, in seconds.
    std::optional<Pattern> wait;
    /// Whether the matches on a line are the parts of one step.
    bool addsUp = false;
    /// Matches a kind of line whose counter counts steps, and whose time is that of one step.
    std::optional<Pattern> line;
    /// Matches the name of a number, and only gives it the dialect's name.
    std::optional<Pattern> column;
    /// Whether only the user knows the unit and the steps that a line covers.
    bool isOpen = false;
    bool countsEpochs = false;
    /// Whether the catalogue explains its times under `log.caveat.<name>`.
    bool hasCaveat = false;
};

/// Of two that are trusted alike, the earlier counts.
std::span<const Dialect> allDialects();
/// Returns the place of the first dialect of that name, or the size of the table if there is none.
std::size_t placeOfDialect(std::string_view name);

/// In `expression`, `<N>` stands for a group that holds a decimal number.
Pattern logPattern(std::string_view expression);

const nlohmann::json& logKnowledge();

} // namespace npuscope
