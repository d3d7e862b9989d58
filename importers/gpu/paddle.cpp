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

/// Spells shapes such as `{"X":[[8,3]],"Y":[[3]]}` as Kineto would.
std::string dimsOfNamedShapes(std::string_view shapes)
{
    std::string dims;
    for (const JsonMember& input : membersOfObject(shapes)) {
        if (input.value.size() > 2)
            dims.append(dims.empty() ? "[" : ",").append(input.value.substr(1, input.value.size() - 2));
    }
    return dims.empty() ? dims : dims + ']';
}

bool isPaddleTrace(const RawTrace& trace, const StringPool& strings)
{
    if (!headerValue(trace.header, "span_indx").empty() || !headerValue(trace.header, "ExtraInfo").empty())
        return true;
    std::ptrdiff_t votes = 0;
    for (const RawLane& lane : trace.lanes) {
        if (lane.slices.size() == 0)
            continue;
        if (const std::string_view name = strings[lane.slices.name.front()]; !name.empty())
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

std::optional<MemoryEvent> readPaddleMemory(std::span<const JsonMember> arguments)
{
    const auto value = [&](std::string_view key) { return memberValue(arguments, key); };
    const std::optional<int> device = parseIndex(digitsAfter(value("place"), "(gpu:"));
    if (!device)
        return std::nullopt;
    return MemoryEvent{.device = *device,
                       .address = parseUnsigned(value("addr")).value_or(0),
                       .change = parseScaled(value("increase_bytes"), 0).value_or(0),
                       .allocated = parseScaled(value("current_allocated"), 0),
                       .reserved = parseScaled(value("current_reserved"), 0)};
}

} // namespace

/// Paddle borrows Kineto's categories, but writes each slice's duration into its name.
extern const TraceDialect paddleDialect{.format = "paddle",
                                        .framework = Framework::Paddle,
                                        .matches = isPaddleTrace,
                                        .import = importPaddle,
                                        .arguments = {{"input_shapes", ArgumentUse::Detail},
                                                      {"correlation id", ArgumentUse::Link},
                                                      {"device", ArgumentUse::Device},
                                                      {"stream", ArgumentUse::Stream}},
                                        .memoryEvent = "[memory]",
                                        .readMemory = readPaddleMemory};

} // namespace npuscope
