#include "logs/monitor_collector.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "io/numbers.h"
#include "logs/log_text.h"

#include <cmath>
#include <utility>

namespace npuscope {
namespace {

std::vector<std::string_view> cellsOf(std::string_view line, char separator)
{
    std::vector<std::string_view> cells = split(line, separator);
    std::ranges::transform(cells, cells.begin(), trimmed);
    if (separator == ' ')
        std::erase(cells, std::string_view());
    return cells;
}

/// The number that a cell starts with; its unit may follow.
std::optional<double> readingOf(std::string_view cell)
{
    return printedNumber(cell.substr(0, cell.find_first_not_of("0123456789.")));
}

std::optional<std::int64_t> mebibytesOf(std::string_view cell)
{
    const std::optional<double> amount = readingOf(cell);
    return amount && *amount < 1e12 ? std::optional<std::int64_t>(std::llround(*amount * 1048576))
                                    : std::nullopt;
}

std::optional<Nanos> monitorTime(std::string_view text)
{
    static const Pattern stamp(R"(^(\d{4})[/-]?(\d\d)[/-]?(\d\d)[ T]+(\d\d):(\d\d):(\d\d)(?:\.(\d+))?)");
    if (Pattern::Groups found; stamp.find(text, found))
        return civilTime({found[1], found[2], found[3], found[4], found[5], found[6], found[7]});
    return parseScaled(text, 9);
}

} // namespace

bool MonitorCollector::add(std::string_view line, const Cues& cues)
{
    line = trimmed(line);
    if (readHeader(line, cues) || readDate(line))
        return true;
    if (line.back() == '|')
        return readGpuTableRow(line, cues) || (m_layout == Layout::NpuTable && readNpuTableRow(line));
    if (m_layout != Layout::None && m_layout != Layout::NpuTable && readColumns(line))
        return true;
    return m_layout != Layout::GpuCsv && readBareCsvRow(line);
}

bool MonitorCollector::readHeader(std::string_view line, const Cues& cues)
{
    static const Pattern csvHeader(R"(^(?:[\w.]+(?: \[[^\]]*\])? *(?:, *|$))+$)");
    const auto setColumns = [&](Layout layout, const Cells& names) {
        m_layout = layout;
        m_columns.assign(names.begin(), names.end());
        return true;
    };
    if (line.front() == '#') {
        const Cells names = cellsOf(line.substr(1), ' ');
        const auto has = [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
        if (!has("gpu") || !(has("sm") || has("fb") || has("pwr") || has("pclk")))
            return false;
        return setColumns(has("pid") ? Layout::None : Layout::GpuDmon, names);
    }
    if (!cues.has(Cue::Monitor))
        return false;
    if (contains(line, "| npu-smi ") || contains(line, "| NVIDIA-SMI ")) {
        m_tableTime = std::exchange(m_date, std::nullopt);
        m_rowDevice.reset();
        return setColumns(contains(line, "npu-smi") ? Layout::NpuTable : Layout::None, {});
    }
    if (line.back() == '|' && contains(line, "AICore(%)"))
        return setColumns(Layout::NpuTable, {});
    if (line.starts_with("NpuID(Idx)")) {
        Cells names = cellsOf(line, ')');
        names.pop_back();
        return setColumns(Layout::NpuWatch, names);
    }
    if ((contains(line, "utilization.gpu") || contains(line, "memory.used")) && csvHeader.isFoundIn(line)) {
        Cells names = cellsOf(line, ',');
        for (std::string_view& name : names)
            name = name.substr(0, name.find(" ["));
        return setColumns(Layout::GpuCsv, names);
    }
    return false;
}

bool MonitorCollector::readDate(std::string_view line)
{
    static const Pattern date(
        R"(^[A-Z][a-z]{2} ([A-Z][a-z]{2}) +(\d\d?) (\d\d):(\d\d):(\d\d) (?:[A-Z]{3,5} )?(\d{4})$)");
    constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
    Pattern::Groups found;
    if (line.size() < 23 || line.size() > 30 || line[3] != ' ' || !date.find(line, found) ||
        !contains(months, found[1]))
        return false;
    const std::string month = std::to_string(months.find(found[1]) / 3 + 1);
    m_date = civilTime({found[6], month, found[2], found[3], found[4], found[5], {}});
    return true;
}

bool MonitorCollector::readNpuTableRow(std::string_view line)
{
    static const Pattern usage(R"(^(\S+) .*?([^\s/]+) */ *([^\s/]+)$)");
    if (contains(line, "Process id")) {
        m_layout = Layout::None;
        return true;
    }
    const Cells cells = cellsOf(line.substr(line.find('|')), '|');
    const std::optional<int> number =
        cells.size() >= 5 ? parseIndex(cells[1].substr(0, cells[1].find(' '))) : std::nullopt;
    if (!number)
        return false;
    const std::string_view middle = cells[cells.size() - 3];
    const bool isChipRow = contains(middle, ":") || (m_rowDevice && middle == "NA");
    if (!isChipRow) {
        m_rowDevice = number;
        m_rowHealth = middle == "OK" || middle == "NA" ? "" : middle.substr(0, 40);
        return true;
    }
    if (Pattern::Groups found; m_rowDevice && usage.find(cells[cells.size() - 2], found))
        keep({true, *m_rowDevice, *number},
             {.time = m_tableTime,
              .utilizationPercent = readingOf(found[1]),
              .memoryBytes = mebibytesOf(found[2]),
              .capacityBytes = mebibytesOf(found[3])},
             m_rowHealth);
    m_rowDevice.reset();
    return true;
}

bool MonitorCollector::readGpuTableRow(std::string_view line, const Cues& cues)
{
    static const Pattern usage(R"((\d+)MiB */ *(\d+)MiB *\| *(\d+%|N/A|ERR!))");
    static const Pattern index(R"(\| +(\d+) +[A-Za-z][^|]*\| *[0-9A-Fa-f]+:)");
    Pattern::Groups found;
    if (cues.has(Cue::Monitor) && usage.find(line, found)) {
        keep({false, m_rowDevice.value_or(0)}, {.time = m_tableTime,
                                                .utilizationPercent = readingOf(found[3]),
                                                .memoryBytes = mebibytesOf(found[1]),
                                                .capacityBytes = mebibytesOf(found[2])});
        m_rowDevice.reset();
        return true;
    }
    if (m_layout == Layout::NpuTable || !index.find(line, found))
        return false;
    m_rowDevice = parseIndex(found[1]);
    return true;
}

std::string_view MonitorCollector::cell(const Cells& cells, std::string_view column) const
{
    const auto named = std::ranges::find(m_columns, column);
    return named == m_columns.end() ? std::string_view() : cells[named - m_columns.begin()];
}

bool MonitorCollector::readColumns(std::string_view line)
{
    if (m_layout != Layout::GpuCsv && !isDigit(line.front()))
        return false;
    const Cells cells = cellsOf(line, m_layout == Layout::GpuCsv ? ',' : ' ');
    if (cells.size() != m_columns.size() || cells.back().empty())
        return false;
    const auto at = [&](std::string_view column) { return cell(cells, column); };
    if (m_layout == Layout::GpuCsv) {
        // Other output in the same file can have as many commas.
        const auto fits = [](std::string_view text) {
            return text.empty() || readingOf(text) || text.front() == '[' || text == "N/A" || text == "NA" ||
                   text == "-";
        };
        const std::optional<Nanos> time = monitorTime(at("timestamp"));
        if (!fits(at("utilization.gpu")) || !fits(at("memory.used")) || (!time && !at("timestamp").empty()))
            return false;
        const std::optional<int> index = parseIndex(at("index"));
        keep({false, index ? *index : gpuAt(time)}, {.time = time,
                                                     .utilizationPercent = readingOf(at("utilization.gpu")),
                                                     .memoryBytes = mebibytesOf(at("memory.used")),
                                                     .capacityBytes = mebibytesOf(at("memory.total"))});
        return true;
    }
    const bool isAscend = m_layout == Layout::NpuWatch;
    const std::optional<int> id = parseIndex(at(isAscend ? "NpuID(Idx" : "gpu"));
    if (!id)
        return false;
    if (isAscend)
        keep({true, *id, parseIndex(at("ChipId(Idx")).value_or(0)},
             {.utilizationPercent = readingOf(at("AI Core(%")),
              .aiCpuPercent = readingOf(at("AI Cpu(%")),
              .memoryPercent = readingOf(at("Memory(%"))});
    else
        keep({false, *id},
             {.time = at("Time").empty()
                          ? std::nullopt
                          : monitorTime(std::string(at("Date").empty() ? "20000101" : at("Date")) + ' ' +
                                        std::string(at("Time"))),
              .utilizationPercent = readingOf(at("sm")),
              .memoryBytes = mebibytesOf(at("fb"))});
    return true;
}

bool MonitorCollector::readBareCsvRow(std::string_view line)
{
    static const Pattern start(R"(^(?:\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)?|\d{10}(?:\.\d+)?),)");
    static const Pattern percent(R"(, *([\d.]+) ?% *(?:,|$))");
    static const Pattern memory(R"(, *([\d.]+) ?MiB *(?:,|$))");
    if (line.size() < 12 || !allDigits(line.substr(0, 4)) || line[4] == '-' || !start.isFoundIn(line))
        return false;
    Pattern::Groups found;
    MonitorSample sample{.time = monitorTime(line.substr(0, line.find(',')))};
    if (percent.find(line, found))
        sample.utilizationPercent = readingOf(found[1]);
    if (memory.find(line, found))
        sample.memoryBytes = mebibytesOf(found[1]);
    const auto commas = std::ranges::count(line, ',');
    if ((!sample.utilizationPercent && !sample.memoryBytes) || commas < m_bareCommas)
        return false;
    m_bareCommas = m_assumedColumns ? m_bareCommas : commas;
    m_assumedColumns = true;
    keep({false, gpuAt(sample.time)}, sample);
    return true;
}

int MonitorCollector::gpuAt(std::optional<Nanos> time)
{
    const bool sameRound = time && m_lastRowTime && std::abs(*time - *m_lastRowTime) < 100'000'000;
    m_lastGpu = sameRound ? m_lastGpu + 1 : 0;
    m_lastRowTime = time;
    return m_lastGpu;
}

void MonitorCollector::keep(DeviceKey key, MonitorSample sample, std::string_view health)
{
    if (sample.time) {
        m_firstTime = m_firstTime.value_or(*sample.time);
        *sample.time -= *m_firstTime;
    }
    if (sample.capacityBytes == 0)
        sample.capacityBytes.reset();
    MonitoredDevice& device = m_devices[key];
    if (!health.empty())
        device.health = validUtf8(health);
    device.samples.push_back(sample);
}

std::vector<MonitoredDevice> MonitorCollector::finish() &&
{
    const bool hasChips =
        std::ranges::any_of(m_devices, [](const auto& entry) { return entry.first.chip > 0; });
    std::vector<MonitoredDevice> devices;
    devices.reserve(m_devices.size());
    for (auto& [key, device] : m_devices) {
        device.isAscend = key.isAscend;
        device.name = Message(!key.isAscend ? "monitor.gpu"
                              : hasChips    ? "monitor.npu-chip"
                                            : "monitor.npu",
                              key.id, key.chip);
        devices.push_back(std::move(device));
    }
    return devices;
}

} // namespace npuscope
