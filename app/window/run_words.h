#pragma once

#include "job/run.h"

#include <QCoreApplication>

namespace npuscope {

/// How the lists of open runs describe one.
class RunWords {
    Q_DECLARE_TR_FUNCTIONS(npuscope::RunWords)

public:
    static std::optional<Nanos> typicalStepOf(const Run& run);
    /// The step time, or what the run has in its place.
    static QString headlineOf(const Run& run);
    /// Its ranks, its log, or that it is synthetic.
    static QString labelOf(const Run& run);
};

} // namespace npuscope
