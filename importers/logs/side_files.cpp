#include "logs/side_files.h"

#include "base/loose_json.h"
#include "base/strings.h"
#include "io/folder.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

using SideObject = std::vector<JsonMember>;

std::string sideString(std::string_view raw)
{
    return decodeText(unescapeJson(unquoted(raw)));
}

/// Visits objects that are concatenated or in an array, and says whether the last was whole.
template <class Visit>
LooseJson::Status forEachSideObject(std::string_view text, Visit visit)
{
    for (std::size_t at = text.find('{'); at != std::string_view::npos;) {
        LooseJson json(text, at);
        SideObject members;
        const LooseJson::Status status = json.object(members);
        visit(members, status == LooseJson::Status::Ok);
        if (status != LooseJson::Status::Ok)
            return status;
        at = text.find('{', json.position());
    }
    return LooseJson::Status::Ok;
}

void addFusionGraph(const SideObject& graph, FusionResult& result)
{
    ++result.graphs;
    for (const std::string_view kind : {"graph_fusion", "ub_fusion"}) {
        for (const JsonMember& pass : membersOfObject(memberValue(graph, kind))) {
            const std::int64_t effects = std::clamp<std::int64_t>(
                parseInteger(memberValue(membersOfObject(pass.value), "effect_times")).value_or(0), 0,
                1'000'000'000);
            result.effects += effects;
            if (kind == "graph_fusion")
                result.graphEffects[sideString(pass.key)] += effects;
        }
    }
}

LooseJson::Status readFusionResult(std::string_view text, FusionResult& result)
{
    return forEachSideObject(text, [&](const SideObject& object, bool isWhole) {
        bool isKeyed = false;
        for (const JsonMember& member : object) {
            if (member.key.starts_with("session_and_graph_id_")) {
                addFusionGraph(membersOfObject(member.value), result);
                isKeyed = true;
            }
        }
        if (!isKeyed && isWhole && !object.empty())
            addFusionGraph(object, result);
    });
}

LooseJson::Status readSwitches(std::string_view text, FusionSwitches& switches)
{
    return forEachSideObject(text, [&](const SideObject& object, bool) {
        const SideObject kinds = membersOfObject(memberValue(object, "Switch"));
        for (const JsonMember& pass : membersOfObject(memberValue(kinds, "GraphFusion"))) {
            const std::string state = lowered(sideString(pass.value));
            if (state != "on" && state != "off")
                continue;
            if (pass.key == "ALL")
                switches.graphAll = state;
            else
                switches.graphPasses[sideString(pass.key)] = state == "on";
        }
        const std::string all =
            lowered(sideString(memberValue(membersOfObject(memberValue(kinds, "UBFusion")), "ALL")));
        if (all == "on" || all == "off")
            switches.ubAll = all;
    });
}

LooseJson::Status readHostNodes(std::string_view text, std::vector<HostNode>& nodes)
{
    constexpr auto hostTypes = std::to_array<std::string_view>(
        {"Summary", "Iterator", "Dataset", "Save", "Restore", "Checkpoint", "ShardedFilename"});
    const auto addNode = [&](const SideObject& node, bool isWhole) {
        if (!isWhole)
            return;
        const std::string type = sideString(memberValue(node, "type"));
        nodes.push_back(
            {sideString(memberValue(node, "name")), type,
             std::ranges::none_of(hostTypes, [&](std::string_view part) { return contains(type, part); })});
    };
    return forEachSideObject(text, [&](const SideObject& object, bool isWhole) {
        const std::string_view list = memberValue(object, "op");
        // A list that is cut off is no member, but its first nodes are whole.
        const bool isCut = !isWhole && list.empty() && nodes.empty() && contains(text, "\"op\"");
        forEachSideObject(isCut ? text.substr(text.find("\"op\"")) : list, addNode);
    });
}

bool hasUsualSideName(const Path& path)
{
    const std::string name = nameOf(path);
    return name == "fusion_result.json" || name == "check_result.tf.json" || name == "fusion_switch.cfg";
}

} // namespace

std::optional<SideKind> sideKindOf(const Path& path, std::string_view head)
{
    head = trimmed(head.substr(0, 4096));
    const std::string name = nameOf(path);
    const std::string_view inner = head.starts_with('[') ? trimmed(head.substr(1)) : head;
    if (inner.starts_with('{') && trimmed(inner.substr(1)).starts_with('"')) {
        if (contains(head, "\"Switch\"") &&
            (contains(head, "\"GraphFusion\"") || contains(head, "\"UBFusion\"")))
            return SideKind::Switches;
        if (contains(head, "\"effect_times\"") || contains(head, "\"session_and_graph_id"))
            return SideKind::Fusion;
        if (contains(head, "\"not_support_reason\""))
            return SideKind::HostNodes;
    }
    if (!hasUsualSideName(path) || !(head.starts_with('{') || head.starts_with('[') || head == "null"))
        return std::nullopt;
    if (name.ends_with(".cfg"))
        return SideKind::Switches;
    return name.starts_with("fusion") ? SideKind::Fusion : SideKind::HostNodes;
}

void readSideFile(const Path& path, SideKind kind, Attachments& attachments)
{
    constexpr std::size_t largest = std::size_t{256} << 20;
    const std::string text = openText(path, nullptr)->readRest(largest);

    SideFiles& side = attachments.side;
    LooseJson::Status status = LooseJson::Status::Ok;
    switch (kind) {
    case SideKind::Switches:
        status = readSwitches(text, side.switches.emplace(FusionSwitches{path.string()}));
        break;
    case SideKind::Fusion:
        status = readFusionResult(text, side.fusion.emplace(FusionResult{path.string()}));
        break;
    case SideKind::HostNodes:
        status = readHostNodes(text, side.hostNodes.emplace());
        side.hostNodesPath = path.string();
        break;
    }
    if (status != LooseJson::Status::Ok)
        attachments.problems.push_back(
            {.kind = status == LooseJson::Status::Incomplete ? ProblemKind::Truncated : ProblemKind::BadRecord,
             .file = path.string()});
}

std::vector<Path> sideFilesIn(const Path& folder)
{
    std::vector<Path> found;
    std::vector<Path> files = listFolder(folder).files;
    std::ranges::stable_partition(files, hasUsualSideName);
    // The folder can be anything, such as a data set of a million files.
    files.resize(std::min<std::size_t>(files.size(), 500));
    for (const Path& file : files) {
        // Only a switch file goes by any name, and it is small.
        const bool isUsual = hasUsualSideName(file);
        if (!isUsual && sizeOf(file) > (64 << 10))
            continue;
        const std::optional<SideKind> kind = sideKindOf(file, textHead(file, 4096));
        if (kind && (isUsual || kind == SideKind::Switches))
            found.push_back(file);
    }
    return found;
}

} // namespace npuscope
