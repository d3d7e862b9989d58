#include "ascend/export/export_transfers.h"

#include "base/loose_json.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

std::vector<JsonMember> membersOf(std::string_view object)
{
    std::vector<JsonMember> members;
    LooseJson(object).object(members);
    return members;
}

std::string_view valueAt(std::string_view object, std::initializer_list<std::string_view> keys)
{
    for (const std::string_view key : keys) {
        const std::vector<JsonMember> members = membersOf(object);
        const auto found = std::ranges::find(members, key, &JsonMember::key);
        object = found == members.end() ? std::string_view() : found->value;
    }
    return object;
}

/// Zero is how the file says that it does not know.
std::optional<std::int64_t> ifPositive(std::int64_t value)
{
    return value > 0 ? std::optional(value) : std::nullopt;
}

} // namespace

void readTransfers(const Path& path, Device& device, CaptureBuilder& builder, Progress& progress)
{
    constexpr std::size_t largest = std::size_t{1} << 30;
    const SourcePtr source = openText(path, &progress);
    std::string text;
    while (text.size() < largest && source->append(text, std::max<std::size_t>(text.size(), 1 << 16))) {
    }
    reportZeroedBlocks(*source, builder);
    std::vector<JsonMember> steps;
    if (LooseJson(text).object(steps) != LooseJson::Status::Ok)
        builder.report({ProblemKind::Truncated, path.string()});

    for (const JsonMember& step : steps) {
        for (const JsonMember& kind : membersOf(step.value)) {
            for (const auto& [key, op] : membersOf(kind.value)) {
                const StringId name = builder.strings().find(key.substr(0, key.find('@')));
                if (name == StringId::None)
                    continue;
                // SDMA is the sum of the links inside a server; megabytes are decimal here.
                const auto moved =
                    [&, info = valueAt(op, {"Communication Bandwidth Info"})](std::string_view link) {
                        return parseScaled(valueAt(info, {link, "Transit Size(MB)"}), 6).value_or(0);
                    };
                const auto transit =
                    parseScaled(valueAt(op, {"Communication Time Info", "Transit Time(ms)"}), 6);
                device.transfers.push_back(
                    {name, ifPositive(moved("SDMA") + moved("RDMA")), ifPositive(transit.value_or(0))});
            }
        }
    }
}

} // namespace npuscope
