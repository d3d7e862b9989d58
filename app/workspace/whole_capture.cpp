#include "workspace/whole_capture.h"

namespace npuscope {

namespace {

template <class T>
std::size_t bytesOfColumn(const std::vector<T>& column)
{
    return column.size() * sizeof(T);
}

template <class T>
std::size_t bytesOfColumn(const OptionalColumn<T>& column)
{
    return bytesOfColumn(column.values());
}

std::size_t bytesOfCounter(const Counter& counter)
{
    return bytesOfColumn(counter.time) + bytesOfColumn(counter.value);
}

} // namespace

WholeCapture::WholeCapture(CapturePtr capture, const Progress& progress) : m_capture(std::move(capture))
{
    for (const Device& device : m_capture->devices)
        m_devices.push_back(std::make_shared<const DeviceFigures>(DeviceRef{m_capture, &device}, progress));
    m_views = viewsOf(m_capture, m_devices);
}

WholeCapture::WholeCapture(const FiguresPtr& onlyDevice)
    : m_capture(onlyDevice->device.capture), m_devices{onlyDevice}, m_views(viewsOf(m_capture, m_devices))
{
}

std::size_t WholeCapture::bytes() const
{
    // These estimate the bytes of an op's lanes and coverage, of a slice's columns and lane, and of a text's
    // entry in the pool.
    constexpr std::size_t aroundOp = 80;
    constexpr std::size_t ofSlice = 40;
    constexpr std::size_t aroundText = 80;
    std::size_t total = bytesOfColumn(m_capture->flows);
    for (const Device& device : m_capture->devices) {
        forEachColumn([&](OpColumnName, const auto& column) { total += bytesOfColumn(column); }, device.ops);
        const DeviceMemory& memory = device.memory;
        total += device.ops.size() * aroundOp + bytesOfColumn(device.collectives) +
                 bytesOfColumn(memory.allocations) + bytesOfCounter(memory.allocated) +
                 bytesOfCounter(memory.reserved) + bytesOfCounter(memory.process);
    }
    for (const Track& track : m_capture->tracks)
        total += track.slices.size() * ofSlice;
    for (const Counter& counter : m_capture->counters)
        total += bytesOfCounter(counter);
    for (const ArgsBlock& block : m_capture->args.blocks())
        total += block.bytes.size();
    for (std::size_t id = 0; id < m_capture->strings.size(); ++id)
        total += m_capture->strings[static_cast<StringId>(id)].size() + aroundText;
    return total;
}

} // namespace npuscope
