#include "device/names.h"

#include "base/embedded.h"
#include "base/pattern.h"

#include <map>
#include <nlohmann/json.hpp>

namespace npuscope {

namespace {

struct NameTables {
    std::vector<Pattern> traits;
    Pattern nodeNumber;
    std::map<std::string, std::string, std::less<>> sameCalls;
};

NameTables loadNameTables()
{
    // In the order of `NameTrait`.
    constexpr std::array keys{
        "input_op",      "matrix_op",     "cast_op",        "layout_op",          "hidden_op",
        "unnamed_op",    "backward",      "optimizer",      "embedding_call",     "batched_call",
        "gradient_root", "node_gradient", "inner_gradient", "library_frame",      "backward_frame",
        "amd_device",    "collective_op", "read_back",      "runtime_error_text", "kernel_fault_text"};
    static_assert(keys.size() == static_cast<std::size_t>(NameTrait::KernelFaultText) + 1);
    const nlohmann::json json = nlohmann::json::parse(embedded::names);
    NameTables tables{{}, Pattern(json.at("node_number").get<std::string>()), json.at("same_calls")};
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

} // namespace npuscope
