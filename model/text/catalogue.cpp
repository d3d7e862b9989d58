#include "text/catalogue.h"

#include "text/embedded.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <stdexcept>

namespace npuscope {
namespace {

using Catalogue = std::map<std::string, std::string, std::less<>>;

const Catalogue& catalogue()
{
    static const Catalogue entries = [] {
        Catalogue all;
        for (const nlohmann::json& part : nlohmann::json::parse(embedded::catalogueEn))
            all.merge(part.get<Catalogue>());
        return all;
    }();
    return entries;
}

} // namespace

bool hasWording(std::string_view id)
{
    return catalogue().contains(id);
}

std::string word(const Message& message)
{
    const auto entry = catalogue().find(message.id);
    if (entry == catalogue().end())
        throw std::logic_error("no message " + message.id);
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (const std::string& argument : message.arguments)
        arguments.push_back(std::string_view(argument));
    return fmt::vformat(entry->second, arguments);
}

} // namespace npuscope
