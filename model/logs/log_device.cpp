#include "logs/log_device.h"

#include "store/capture_builder.h"

namespace npuscope {

FiguresPtr figuresOfLog(const LogFigures& log)
{
    if (!log.times.typical)
        return nullptr;
    CaptureBuilder builder("log", {});
    Device& device = builder.device(0, Vendor::Ascend);
    device.isLog = true;
    device.framework = log.framework;
    device.steps = log.steps;
    const CapturePtr capture = std::move(builder).finish();
    auto figures = std::make_shared<DeviceFigures>(DeviceRef{capture, &capture->devices.front()}, Progress());
    // A log has no parts that must add up, so its typical step is the median.
    figures->steps.typical = log.times.typical;
    return figures;
}

} // namespace npuscope
