#pragma once

#include "store/attachments.h"

namespace npuscope {

// The tables of `resources/knowledge/findings.json`.

/// `name` is "<finding>.<threshold>". Times are nanoseconds. Throws `std::out_of_range` for an unknown one.
double threshold(const std::string& name);

/// At most three things to try: `leading`, then the rule's own for that framework. Where the framework is
/// unknown, all frameworks' come as one entry, labelled. Options of Ascend are left out for other devices.
std::vector<std::string> adviceFor(std::string_view id, std::vector<std::string> leading, Framework framework,
                                   bool onAscend);

/// A known cause of an op's running on the AI CPU.
struct FallbackCause {
    std::string reason;
    /// Empty if nothing needs doing.
    std::string remedy;
    /// The fusion pass that would move it to the AI Core, if that is the remedy.
    std::string pass;
};

/// `dataTypes` are the op's inputs and outputs, separated by `;`.
FallbackCause causeOfFallback(std::string_view type, std::string_view dataTypes, bool graphMode);

} // namespace npuscope
