#pragma once

#include "questions/subject.h"

namespace npuscope {

/// Why a question has no answer, in the words that commands and pages share.
struct Lack {
    /// A headline, with no full stop.
    Message what;
    /// How to record or open what is missing.
    Message remedy;
};

/// Returns nothing if the subject has that capability. Otherwise it names the most basic thing that is missing.
std::optional<Lack> lackOf(const Subject& subject, Capability need);
/// Explains why a device's ops cannot be placed in the model in the way that was asked for.
Lack lackOfPlaces(const DeviceFigures& figures);
/// Explains why no layers were inferred.
Lack lackOfLayers(const Subject& subject);
/// Explains why there is no curve of memory.
Lack lackOfMemory(const Subject& subject);

/// A question was asked of a run that lacks what it needs.
class LackError : public MessageError {
public:
    /// `isOfOps` says that the ops themselves are missing, and not some detail that was asked for.
    LackError(const Run& run, const Lack& lack, bool isOfOps = false)
        : MessageError(Message("lack.line", run.path, lack.what, lack.remedy)), lacksOps(isOfOps)
    {
    }

    bool lacksOps;
};

/// Throws `LackError` unless the subject has that capability.
void require(const Subject& subject, Capability need);

} // namespace npuscope
