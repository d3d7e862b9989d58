#pragma once

#include "store/capture_builder.h"
#include "store/op_table.h"

#include <string>

namespace npuscope {

/// The unit for a `Task Type`, `Accelerator Core` or `kernel_type`; nothing if the text is none of the
/// spellings of a unit that runs ops.
std::optional<Unit> spelledUnit(std::string_view text);

/// The unit of a task on a stream if it is an op, as opposed to a wait, a copy or the runtime's own work.
std::optional<Unit> unitOfStreamTask(std::string_view name, std::string_view taskType);

/// Counts the tasks whose type names no unit, to tell of those that a newer chip or release has brought.
class UnknownTaskTypes {
public:
    void add(StringId type) { ++m_counts[type]; }
    /// Adds the note `id`, whose arguments are the count of the unknown tasks and their types.
    void noteIn(CaptureBuilder& builder, std::string_view id) const;

private:
    std::map<StringId, std::int64_t> m_counts;
};

/// An op's type where only its name was recorded: "Default/Mul-op29" gives "Mul".
std::string_view typeFromName(std::string_view name);

/// Whether `type` is that of a graph node which orders or transfers work and is no op.
bool isControlType(std::string_view type);

/// Whether `name` is that of a kernel which carries a collective. The collective is listed as an op of its own.
bool carriesCollective(std::string_view name);

/// "DT_FLOAT;INT64" gives "float32;int64".
std::string dataTypeNames(std::string_view list);
/// "FORMAT_ND;NCHW" gives "ND;NCHW".
std::string formatNames(std::string_view list);

/// The pipeline that a counter such as `mte2` or `mac` is named after.
inline constexpr std::pair<std::string_view, Pipe> namedPipes[] = {
    {"mac", Pipe::Cube},  {"vec", Pipe::Vector}, {"scalar", Pipe::Scalar}, {"mte1", Pipe::Move},
    {"mte2", Pipe::Load}, {"mte3", Pipe::Store}, {"fixpipe", Pipe::Store}};

/// A host call as the text export names it: "AscendCL@aclrtMalloc", "Node@launch".
std::string cannCallName(std::int64_t level, std::string_view name);
/// The level of the calls that launch an op.
inline constexpr std::int64_t nodeLevel = 10'000;

// These functions name the codes of raw data. A code that is not known is shown as its number.
std::string cannDataType(std::uint32_t code);
std::string cannFormat(std::uint32_t code);
std::string hcclDataType(std::uint32_t code);
/// `base` is the code of `bool`, which moved between releases.
std::string mindSporeDataType(std::uint32_t code, std::uint32_t base);
std::string mindSporeFormat(std::uint32_t code);

} // namespace npuscope
