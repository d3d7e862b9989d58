#pragma once

#include "present/table.h"
#include "questions/subject.h"
#include "replay/replay.h"

namespace npuscope {

/// What a user may make faster or slower.
enum class Target : std::uint8_t { Ops, Host, Loader, Collectives, Waits, Type, Call, Module };
inline constexpr std::array allTargets{Target::Ops,   Target::Host, Target::Loader, Target::Collectives,
                                       Target::Waits, Target::Type, Target::Call,   Target::Module};

/// The spelling on the command line.
std::string_view keyOf(Target target);
/// Whether the target is completed by a name, as in `type:Cast`.
constexpr bool takesName(Target target)
{
    return target >= Target::Type;
}

struct Alteration {
    Target target = Target::Ops;
    std::string name{};
    /// The target's time is multiplied by this.
    double factor = 0;
    /// Removing ops also removes the host's work for them, and removing a call also ends its waiting.
    bool isRemoval = false;
};

/// All times are means of the steps that were looked at.
struct WhatIfAnswer {
    std::int64_t steps = 1;
    bool perStep = false;
    Nanos step = 0;
    Method method = Method::None;
    /// Why there is no estimate.
    Message reason{};
    /// There is no step after without an alteration, or without a method.
    std::optional<Nanos> stepAfter{};
    /// The step if no other rank gets the change. Only a replay with collectives has it.
    std::optional<Nanos> stepAfterAlone{};
    /// The step if the host's work were halved too. Only a replay that leaves the host as it is has it.
    std::optional<Nanos> stepWithFasterHost{};
    /// The parts of the critical path, by `PathPart`. They add up to `step`. Only a replay has them.
    std::vector<Nanos> path{};
    /// The result in a sentence, and what to know about it.
    Message headline{};
    std::vector<Message> remarks{};

    std::optional<Nanos> gain() const { return stepAfter ? std::optional(step - *stepAfter) : std::nullopt; }
};

/// The step before and after, as one row.
Table estimateTable(const WhatIfAnswer& answer);
/// The parts of the critical path that have any time, longest first.
Table pathTable(const WhatIfAnswer& answer);

/// A name of a type, a call or a module is not in the steps that were looked at.
struct UnknownNameError : MessageError {
    using MessageError::MessageError;
};

/// Answers what the step of one device would be after a change. It is immutable, so threads may share it.
class WhatIf {
public:
    /// Builds the replay, which takes far longer than an answer does. Throws `LackError`.
    explicit WhatIf(const Subject& subject);

    /// Throws `UnknownNameError`.
    WhatIfAnswer ask(std::span<const Alteration> alterations) const;
    /// The names that a target can take, with the most time first.
    std::vector<std::string> namesFor(Target target, std::size_t most) const;
    /// It is null if the capture has no launches.
    const Replay* replay() const { return m_estimating.replay.get(); }

private:
    /// An op, or a host call, under one of the names that it goes by.
    struct Named {
        std::string_view name;
        Row op = 0;
        SliceRef call{};
        /// An alias is accepted, but not offered.
        bool isAlias = false;
    };

    void forEachNamed(Target target, const std::function<void(const Named&)>& visit) const;
    Change changeOf(const Alteration& alteration) const;
    /// Why the alteration cannot be estimated. It is empty if it can.
    Message obstacleTo(const Alteration& alteration, const Change& change) const;
    void explain(WhatIfAnswer& answer, std::span<const Alteration> alterations) const;

    FiguresPtr m_figures;
    Estimating m_estimating;
    std::pair<Row, Row> m_rows;
};

} // namespace npuscope
