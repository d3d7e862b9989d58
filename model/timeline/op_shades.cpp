#include "timeline/op_shades.h"

#include "layers/call_paths.h"
#include "ops/names.h"

namespace npuscope {

namespace {

ShadesPtr shadeByFamily(const DeviceFigures& figures)
{
    const auto shades = std::make_shared<OpShades>(OpShades{.isByFamily = true});
    shades->ofOp.reserve(figures.families.size());
    for (Row row = 0; row < figures.families.size(); ++row) {
        const bool isOnAiCpu = figures.device->ops.unit[row] == Unit::AiCpu;
        const std::size_t shade =
            isOnAiCpu ? OpShades::ofAiCpu : static_cast<std::size_t>(figures.families[row]);
        shades->ofOp.push_back(static_cast<std::uint8_t>(shade));
        shades->isUsed.set(shade);
    }
    return shades;
}

} // namespace

ShadesPtr shadeOps(const DeviceFigures& figures, Colouring by, const OpShades* like)
{
    if (by == Colouring::Family)
        return shadeByFamily(figures);
    const std::optional<PathKind> modules = by == Colouring::Module ? moduleKindOf(figures) : std::nullopt;
    if (by != Colouring::Type && !modules)
        return nullptr;
    const OpTable& ops = figures.device->ops;
    const CallPaths paths =
        modules ? placeOps(figures, *modules, 0, static_cast<Row>(ops.size())) : CallPaths();
    const auto sourceOfOp = [&](Row row) -> std::size_t {
        return modules ? paths.places[row].node : indexOf(ops.type[row]);
    };
    std::vector<std::optional<Nanos>> times(modules ? paths.size() : figures.device.capture->strings.size());
    for (Row row = 0; row < ops.size(); ++row)
        times[sourceOfOp(row)] = times[sourceOfOp(row)].value_or(0) + ops.duration[row];

    struct Group {
        Nanos time = 0;
        std::vector<std::size_t> sources;
    };
    std::map<std::string, Group> byName;
    for (std::uint32_t source = 0; source < times.size(); ++source) {
        if (!times[source])
            continue;
        Group& group = byName[modules ? foldedName(paths[source].name.text)
                                      : std::string(figures.device.text(static_cast<StringId>(source)))];
        group.time += *times[source];
        group.sources.push_back(source);
    }
    const bool hasUnnamed = byName.erase("") > 0;
    std::vector<std::pair<std::string, Group>> longestFirst(byName.begin(), byName.end());
    std::ranges::stable_sort(longestFirst, std::greater(), [](const auto& entry) { return entry.second.time; });

    if (like) {
        longestFirst.clear();
        for (const std::string& name : like->names)
            longestFirst.emplace_back(name, byName[name]);
    }
    const auto shades = std::make_shared<OpShades>(OpShades{
        .hasOthers = hasUnnamed || byName.size() > std::min(longestFirst.size(), OpShades::mostNamed)});
    std::vector<std::uint8_t> ofSource(times.size(), OpShades::mostNamed);
    for (const auto& [name, group] :
         std::span(longestFirst).first(std::min(longestFirst.size(), OpShades::mostNamed))) {
        for (const std::size_t source : group.sources)
            ofSource[source] = static_cast<std::uint8_t>(shades->names.size());
        shades->names.push_back(name);
    }
    shades->ofOp.reserve(ops.size());
    for (Row row = 0; row < ops.size(); ++row)
        shades->ofOp.push_back(ofSource[sourceOfOp(row)]);
    return shades;
}

} // namespace npuscope
