#include "attached/monitor_card.h"

#include "charts/sample_chart.h"
#include "logs/monitor_peaks.h"
#include "style/text.h"
#include "style/theme.h"

#include <cmath>

namespace npuscope {
namespace {

constexpr double noReading = std::numeric_limits<double>::quiet_NaN();

double memoryReading(const MonitorSample& sample, bool inBytes)
{
    if (!inBytes)
        return sample.memoryPercent.value_or(noReading) / 100;
    const bool impossible = sample.capacityBytes > 0 && sample.memoryBytes > sample.capacityBytes;
    return sample.memoryBytes && !impossible ? static_cast<double>(*sample.memoryBytes) : noReading;
}

} // namespace

MonitorCard::MonitorCard(Reading reading) : m_reading(reading)
{
    setTitle(reading == Reading::Memory ? tr("Memory of the whole device, by sample")
                                        : tr("Utilization, by sample"));
    setBody(m_chart);
}

void MonitorCard::setRun(const Run& run)
{
    std::vector<const MonitoredDevice*> devices;
    for (const auto& monitor : run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices)
            devices.push_back(&device);
    }
    const bool ofMemory = m_reading == Reading::Memory;
    const bool inBytes = ofMemory && std::ranges::any_of(devices, [](const MonitoredDevice* device) {
                             return !device->samples.empty() && device->samples.front().memoryBytes;
                         });
    std::vector<SampleLine> lines;
    QString hint;
    for (const MonitoredDevice* device : devices) {
        const QColor colour =
            QColor::fromHsl(static_cast<int>(215 + lines.size() * 137) % 360, 180, theme().dark ? 160 : 115);
        SampleLine line{{qt(device->name), colour}};
        for (const MonitorSample& sample : device->samples)
            line.values.push_back(ofMemory ? memoryReading(sample, inBytes)
                                           : sample.utilizationPercent.value_or(noReading) / 100);
        if (std::ranges::any_of(line.values, [](double value) { return std::isfinite(value); }))
            lines.push_back(std::move(line));
        if (const SamplePeaks peaks = findSamplePeaks(*device);
            !ofMemory && hint.isEmpty() && peaks.starts.size() > 1 && peaks.hasTypicalPeriod)
            hint = tr("%1: %2 peaks, about %3 samples apart")
                       .arg(qt(device->name), countText(std::ssize(peaks.starts)), countText(peaks.period));
    }
    setVisible(!lines.empty());
    setHint(hint);
    m_chart->setSpec(sampleChart(std::move(lines), inBytes ? AxisKind::Bytes : AxisKind::Share));
}

} // namespace npuscope
