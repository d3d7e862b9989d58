#pragma once

#include "timeline/device_view.h"

namespace npuscope {

/// A capture in memory, with the figures and the views of its devices. Safe to share between threads.
class WholeCapture {
public:
    WholeCapture(CapturePtr capture, const Progress& progress);
    /// Holds the steps of a log, whose figures are not computed from the capture.
    explicit WholeCapture(const FiguresPtr& onlyDevice);

    const Capture& capture() const { return *m_capture; }
    const std::vector<FiguresPtr>& devices() const { return m_devices; }
    /// An estimate that includes figures and views.
    std::size_t bytes() const;

    /// There is one view for each device, or one for a capture with none.
    const std::vector<ViewPtr>& views() const { return m_views; }

private:
    CapturePtr m_capture;
    std::vector<FiguresPtr> m_devices;
    std::vector<ViewPtr> m_views;
};

using WholePtr = std::shared_ptr<const WholeCapture>;

} // namespace npuscope
