#pragma once

#include "style/sheet.h"
#include "timeline/links.h"

#include <QCoreApplication>

namespace npuscope {

/// What is known about an event, as sheets.
class EventSheets {
    Q_DECLARE_TR_FUNCTIONS(EventSheets)

public:
    static void addFacts(Sheet& sheet, const DeviceView& view, EventRef event);
    static void addArguments(Sheet& sheet, const DeviceView& view, EventRef event);
    /// Adds nothing if nothing is known of the efficiency.
    static void addEfficiency(Sheet& sheet, const Efficiency& efficiency, Vendor vendor);
    /// Returns false if no pipeline was recorded.
    static bool addPipes(Sheet& sheet, const PipeRatios& pipes, Unit unit);
    /// The model's line, the launching calls and, with `wholeStack`, every frame. `open` follows a link;
    /// without it there are none.
    static void addLaunch(Sheet& sheet, const DeviceView& view, EventRef event, bool wholeStack,
                          const std::function<void(EventRef)>& open);
};

} // namespace npuscope
