#include "ops/names.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"

#include <map>
#include <nlohmann/json.hpp>

namespace npuscope {

namespace {

struct NameTables {
    std::vector<Pattern> traits;
    Pattern nodeNumber;
    Pattern modulePrefix;
    std::map<std::string, std::string, std::less<>> sameCalls;
};

NameTables loadNameTables()
{
    // In the order of `NameTrait`.
    constexpr std::array keys{"input_op",           "matrix_op",         "cast_op",
                              "layout_op",          "hidden_op",         "unnamed_op",
                              "backward",           "optimizer",         "embedding_call",
                              "batched_call",       "linear_call",       "gradient_root",
                              "node_gradient",      "inner_gradient",    "library_frame",
                              "amd_device",         "collective_op",     "runtime_error_text",
                              "kernel_fault_text",  "library_op",        "host_copy",
                              "garbage_collection", "table_lookup",      "loss_op",
                              "signature_filler",   "signature_element", "kernel_wrapper",
                              "backward_call",      "event_record_task", "event_wait_task",
                              "copy_task",          "stream_wait_call",  "event_synchronize",
                              "may_wait_call",      "compiled_code",     "transfer_op",
                              "expert_exchange",    "softmax_op",        "plain_float32_kernel",
                              "slicing_op",         "graph_launch",      "copy_to_device",
                              "copy_to_host",       "copy_on_device",    "pageable_copy",
                              "pinned_copy"};
    static_assert(keys.size() == static_cast<std::size_t>(NameTrait::PinnedCopy) + 1);
    const nlohmann::json json = nlohmann::json::parse(embedded::names);
    NameTables tables{{},
                      Pattern(json.at("node_number").get<std::string>()),
                      Pattern(json.at("module_prefix").get<std::string>()),
                      json.at("same_calls")};
    for (const char* key : keys)
        tables.traits.emplace_back(json.at("traits").at(key).get<std::string>());
    return tables;
}

const NameTables& nameTables()
{
    static const NameTables tables = loadNameTables();
    return tables;
}

} // namespace

bool nameHas(NameTrait trait, std::string_view name)
{
    return nameTables().traits[static_cast<std::size_t>(trait)].isFoundIn(name);
}

std::string_view commonCallName(std::string_view call)
{
    const auto found = nameTables().sameCalls.find(call);
    return found == nameTables().sameCalls.end() ? call : found->second;
}

std::string_view withoutOpNumber(std::string_view node)
{
    Pattern::Groups number;
    return nameTables().nodeNumber.find(node, number) ? node.substr(0, node.size() - number[0].size()) : node;
}

std::vector<std::string_view> forwardScopesOf(std::string_view node)
{
    std::vector<std::string_view> parts = split(node, '/');
    parts.pop_back();
    if (!parts.empty() && nameHas(NameTrait::GradientRoot, parts.front()))
        parts.erase(parts.begin());
    if (!parts.empty() && (nameHas(NameTrait::NodeGradient, parts.back()) ||
                           (nameHas(NameTrait::InnerGradient, parts.back()) && parts.size() > 1)))
        parts.pop_back();
    return parts;
}

std::string_view moduleName(std::string_view slice)
{
    Pattern::Groups prefix;
    return nameTables().modulePrefix.find(slice, prefix) ? slice.substr(prefix[0].size()) : slice;
}

std::string foldedName(std::string_view layer)
{
    // The number may stand as in "3-Block", "dense_1-DenseLayer" or "Linear_3".
    static const Pattern numbered(R"(^(?:\d+-)?(.+?)(?:_\d+(-.*)?)?$)");
    Pattern::Groups parts;
    if (allDigits(layer))
        return "#";
    return numbered.find(layer, parts) ? std::string(parts[1]).append(parts[2]) : std::string(layer);
}

std::string_view withoutRuntimeLayer(std::string_view call)
{
    static const Pattern layer("^(?:AscendCL|Runtime)@");
    Pattern::Groups prefix;
    return layer.find(call, prefix) ? call.substr(prefix[0].size()) : call;
}

std::string_view shortFrameName(std::string_view frame)
{
    for (const std::string_view packages : {"site-packages/", "dist-packages/"}) {
        if (const std::size_t at = frame.rfind(packages); at != std::string_view::npos)
            frame.remove_prefix(at + packages.size());
    }
    return frame;
}

} // namespace npuscope
