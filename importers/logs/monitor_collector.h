#pragma once

#include "logs/cues.h"
#include "store/attachments.h"

namespace npuscope {

/// Gathers the readings of npu-smi and nvidia-smi, line by line.
class MonitorCollector {
public:
    /// Whether the line was a monitor's.
    bool add(std::string_view line, const Cues& cues);
    bool sawAny() const { return !m_devices.empty(); }
    /// Whether the columns of a CSV without a header were guessed.
    bool assumedColumns() const { return m_assumedColumns; }
    std::vector<MonitoredDevice> finish() &&;

private:
    enum class Layout : std::uint8_t { None, NpuTable, NpuWatch, GpuCsv, GpuDmon };
    using Cells = std::vector<std::string_view>;

    struct DeviceKey {
        bool isAscend = false;
        int id = 0;
        int chip = 0;

        auto operator<=>(const DeviceKey&) const = default;
    };

    bool readHeader(std::string_view line, const Cues& cues);
    bool readDate(std::string_view line);
    bool readNpuTableRow(std::string_view line);
    bool readGpuTableRow(std::string_view line, const Cues& cues);
    bool readColumns(std::string_view line);
    bool readBareCsvRow(std::string_view line);
    std::string_view cell(const Cells& cells, std::string_view column) const;
    int gpuAt(std::optional<Nanos> time);
    void keep(DeviceKey key, MonitorSample sample, std::string_view health = {});

    std::map<DeviceKey, MonitoredDevice> m_devices;
    Layout m_layout = Layout::None;
    std::vector<std::string> m_columns;
    bool m_assumedColumns = false;
    /// Of the first row without a header; a row with fewer is cut off.
    std::ptrdiff_t m_bareCommas = 0;
    /// From the row above, in tables that have two for a device.
    std::optional<int> m_rowDevice;
    std::string m_rowHealth;
    std::optional<Nanos> m_date;
    std::optional<Nanos> m_tableTime;
    std::optional<Nanos> m_firstTime;
    std::optional<Nanos> m_lastRowTime;
    int m_lastGpu = 0;
};

} // namespace npuscope
