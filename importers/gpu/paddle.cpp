#include "gpu/paddle.h"

#include "base/loose_json.h"
#include "base/strings.h"
#include "gpu/kineto.h"
#include "io/numbers.h"
#include "trace/trace_reader.h"

namespace npuscope {
namespace {

/// "relu[12.345 us]" gives "relu".
std::string_view withoutDuration(std::string_view name)
{
    const std::size_t open = name.rfind('[');
    const std::size_t space = name.rfind(' ');
    const bool hasOne = name.ends_with("s]") && open != std::string_view::npos && space > open &&
                        space != std::string_view::npos && parseReal(name.substr(open + 1, space - open - 1));
    return hasOne ? name.substr(0, open) : name;
}

/// `{"X":[[8,3]],"Y":[[3]]}` as Kineto would write it.
std::string dimsOfNamedShapes(std::string_view shapes)
{
    std::vector<JsonMember> inputs;
    LooseJson(shapes).object(inputs);
    std::string dims;
    for (const JsonMember& input : inputs) {
        if (input.value.size() > 2)
            dims.append(dims.empty() ? "[" : ",").append(input.value.substr(1, input.value.size() - 2));
    }
    return dims.empty() ? dims : dims + ']';
}

} // namespace

bool isPaddleTrace(const RawTrace& trace, const StringPool& strings)
{
    if (!headerValue(trace.header, "span_indx").empty() || !headerValue(trace.header, "ExtraInfo").empty())
        return true;
    std::ptrdiff_t votes = 0;
    for (const RawLane& lane : trace.lanes) {
        if (const std::string_view name = lane.slices.size() > 0 ? strings[lane.slices.name.front()] : "";
            !name.empty())
            votes += withoutDuration(name) == name ? -1 : 1;
    }
    return votes > 0;
}

void importPaddle(RawTrace trace, CaptureBuilder& builder)
{
    StringPool& strings = builder.strings();
    PerString plainName(strings, [&](std::string_view name) { return strings.intern(withoutDuration(name)); });
    PerString dims(strings, [&](std::string_view shapes) { return strings.intern(dimsOfNamedShapes(shapes)); });
    for (RawLane& lane : trace.lanes) {
        for (Row row = 0; row < lane.slices.size(); ++row) {
            lane.slices.name[row] = plainName(lane.slices.name[row]);
            lane.detail.set(row, dims(lane.detail[row]));
        }
    }
    importCuptiTrace(std::move(trace), builder, "ProfileStep#");
}

} // namespace npuscope
