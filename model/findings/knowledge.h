#pragma once

#include "findings/remedy.h"
#include "store/device.h"
#include <set>

namespace npuscope {

// The tables of `resources/knowledge/findings.json`.

/// A known cause of an op's running on the AI CPU.
struct FallbackCause {
    Message reason;
    /// The sign that its remedies need. It is empty if nothing needs doing.
    std::string sign;
    /// The fusion pass that would move the op to the AI Core, if that is the remedy.
    std::string pass;
};

/// `dataTypes` are the op's inputs and outputs, separated by `;`.
FallbackCause causeOfFallback(std::string_view type, std::string_view dataTypes, bool graphMode);

/// The known patterns that a chain of ops with these names holds, as signs for advice.
std::set<std::string> fusionsFor(std::span<const std::string_view> ops);

/// The sign that makes a remedy switch these passes on.
Sign signOfPasses(const std::vector<std::string>& passes);

/// The passes that keep ops off the AI CPU, each with the type of op.
std::vector<std::pair<std::string, std::string>> passesAgainstFallback();

} // namespace npuscope
