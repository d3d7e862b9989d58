#pragma once

#include "charts/chart.h"
#include "job/run.h"
#include "style/controls.h"

namespace npuscope {

/// One kind of reading of a run's npu-smi and nvidia-smi files, a line for each device.
class MonitorCard : public Card {
    Q_OBJECT

public:
    enum class Reading : std::uint8_t { Utilization, Memory };

    explicit MonitorCard(Reading reading);

    /// The card hides if the run has no such readings.
    void setRun(const Run& run);

private:
    Reading m_reading;
    Chart* m_chart = new Chart(tr("Monitor readings"));
};

} // namespace npuscope
