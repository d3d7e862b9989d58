#pragma once

#include "timeline/device_view.h"

#include <atomic>
#include <mutex>

namespace npuscope {

/// A capture in memory, with the figures of its devices and, once asked for, their views. Safe to share between
/// threads.
class WholeCapture {
public:
    WholeCapture(CapturePtr capture, const Progress& progress);
    /// Holds the steps of a log, whose figures are not computed from the capture.
    explicit WholeCapture(const FiguresPtr& onlyDevice);

    const Capture& capture() const { return *m_capture; }
    const std::vector<FiguresPtr>& devices() const { return m_devices; }
    /// An estimate that includes figures and views.
    std::size_t bytes() const;

    /// There is one view for each device, or one for a capture with none. The first call builds them.
    const std::vector<ViewPtr>& views(const Progress& progress) const;
    bool hasViews() const { return m_hasViews; }

private:
    CapturePtr m_capture;
    std::vector<FiguresPtr> m_devices;
    mutable std::mutex m_building;
    mutable std::vector<ViewPtr> m_views;
    mutable std::atomic<bool> m_hasViews = false;
};

using WholePtr = std::shared_ptr<const WholeCapture>;

} // namespace npuscope
