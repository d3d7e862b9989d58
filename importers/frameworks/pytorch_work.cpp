#include "frameworks/pytorch_work.h"

#include "base/pattern.h"
#include "base/statistics.h"
#include "base/strings.h"
#include "frameworks/pytorch_calls.h"
#include "frameworks/pytorch_formulas.h"
#include "frameworks/tensor_names.h"
#include "ops/families.h"

namespace npuscope {

namespace {

bool kernelMultiplies(std::string_view name)
{
    return isMatrixFamily(familyOfType(name));
}

/// Only for a kernel on float32. CUTLASS names no type where its tensor cores compute in TF32.
bool kernelUsesTf32(std::string_view name)
{
    static const Pattern tf32("(?i)tf32|tensorop_s168[48](?:gemm|fprop|[dw]grad)");
    return tf32.isFoundIn(name);
}

/// The texts of a JSON list of strings.
std::vector<std::string_view> quotedTextsIn(std::string_view list)
{
    std::vector<std::string_view> texts;
    const std::vector<std::string_view> pieces = split(list, '"');
    for (std::size_t index = 1; index < pieces.size(); index += 2)
        texts.push_back(pieces[index]);
    return texts;
}

} // namespace

PyTorchWork::PyTorchWork(TraceTracks& tracks)
    : m_tracks(tracks), m_multiplies(tracks.builder().strings(), kernelMultiplies),
      m_isShortFloat32(tracks.builder().strings(), kernelUsesTf32)
{
}

void PyTorchWork::add(const Launch& launch, Row row)
{
    if (launch.ops->unit[launch.op] != Unit::GpuKernel ||
        m_tracks.trace().lanes[launch.lane].detail[row] == StringId::None)
        return;
    if (const SliceRef call{launch.lane, row}; call != m_call || &m_device->ops != launch.ops) {
        settleCall();
        m_call = call;
        for (auto& [id, device] : m_tracks.builder().devices())
            m_device = &device.ops == launch.ops ? &device : m_device;
    }
    m_kernels.push_back(launch.op);
}

std::uint32_t PyTorchWork::workNumber(bool isShortFloat32)
{
    StringPool& strings = m_tracks.builder().strings();
    const RawLane& lane = m_tracks.trace().lanes[m_call.track];
    const StringId name = lane.slices.name[m_call.row];
    const StringId detail = lane.detail[m_call.row];
    std::uint32_t& number = m_numbers[m_device][isShortFloat32][indexOf(name) << 32 | indexOf(detail)];
    if (number != 0)
        return number;

    std::vector<std::string_view> parts = split(strings[detail], detailSeparator);
    parts.resize(3);
    const std::string shapes = shapesFromInputDims(parts[0]);
    Work work = workOfPyTorchCall(
        {strings[name], tensorsSpelled(shapes, typesFromInputType(parts[1])), quotedTextsIn(parts[2])});
    work.name = name;
    work.shapes = strings.intern(shapes);
    if (isShortFloat32 && work.precision == Precision::Float32)
        work.precision = Precision::ShortFloat32;
    m_device->works.push_back(work);
    return number = static_cast<std::uint32_t>(m_device->works.size());
}

void PyTorchWork::settleCall()
{
    if (m_kernels.empty())
        return;
    OpTable& ops = m_device->ops;
    const std::uint32_t number =
        workNumber(std::ranges::any_of(m_kernels, [&](Row row) { return m_isShortFloat32(ops.type[row]); }));
    // A change of layout beside a product does none of its FLOP.
    const auto multiplies = [&](Row row) { return m_multiplies(ops.type[row]); };
    if (m_kernels.size() > 1 && std::ranges::any_of(m_kernels, multiplies))
        std::erase_if(m_kernels, std::not_fn(multiplies));
    Nanos time = 0;
    for (const Row row : m_kernels)
        time += ops.duration[row];
    for (const Row row : m_kernels) {
        ops.work.set(row, number);
        ops.workOfOthers.set(row, shareOf(time - ops.duration[row], time));
    }
    m_kernels.clear();
}

} // namespace npuscope
