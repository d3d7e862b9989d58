#include "layers/op_roles.h"

#include "base/embedded.h"
#include "base/keys.h"
#include "base/pattern.h"
#include "base/strings.h"

#include <nlohmann/json.hpp>

namespace npuscope {

namespace {

struct RoleWords {
    std::vector<std::pair<Pattern, OpRole>> roles;
    Pattern backward;
    Pattern eitherPhase;
};

RoleWords loadRoleWords()
{
    using enum OpRole;
    constexpr std::pair<std::string_view, OpRole> keys[] = {
        {"none", None},
        {"memset", Memset},
        {"optimizer", Optimizer},
        {"add", Add},
        {"power", Power},
        {"norm", Norm},
        {"spelled_norm", SpelledNorm},
        {"convolution", Convolution},
        {"attention", Attention},
        {"expert", Expert},
        {"expert_matmul", ExpertMatmul},
        {"matmul", Matmul},
        {"softmax", Softmax},
        {"activation", Activation},
    };
    const nlohmann::json json = nlohmann::json::parse(embedded::layers);
    RoleWords words{{},
                    Pattern(json.at("backward").get<std::string>()),
                    Pattern(json.at("either_phase").get<std::string>())};
    for (const nlohmann::json& row : json.at("roles"))
        words.roles.emplace_back(Pattern(row.at("pattern").get<std::string>()),
                                 valueOfKey(keys, row.at("role").get<std::string>()).value());
    return words;
}

} // namespace

TypeRole roleOfType(std::string_view type)
{
    static const RoleWords words = loadRoleWords();
    const std::string lower = lowered(type);
    const bool fitsEitherPhase = words.eitherPhase.isFoundIn(lower);
    for (const auto& [pattern, role] : words.roles) {
        if (pattern.isFoundIn(lower))
            return {role, !fitsEitherPhase && words.backward.isFoundIn(lower), fitsEitherPhase};
    }
    return {};
}

} // namespace npuscope
