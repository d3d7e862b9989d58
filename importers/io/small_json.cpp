#include "io/small_json.h"

#include "io/text_source.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace npuscope {

struct SmallJson::Document {
    nlohmann::json root;

    const nlohmann::json* at(const std::string& pointer) const
    {
        const nlohmann::json::json_pointer path(pointer);
        return root.contains(path) ? &root[path] : nullptr;
    }
};

SmallJson::SmallJson(std::string_view text)
    : m_document(std::make_shared<const Document>(Document{nlohmann::json::parse(text, nullptr, false)}))
{
}

SmallJson SmallJson::fromFile(const Path& path)
{
    return SmallJson(textHead(path, largest));
}

bool SmallJson::valid() const
{
    return !m_document->root.is_discarded();
}

std::string SmallJson::text(const std::string& pointer) const
{
    const nlohmann::json* value = m_document->at(pointer);
    if (!value || !(value->is_string() || value->is_number() || value->is_boolean()))
        return {};
    return value->is_string() ? value->get<std::string>() : value->dump();
}

std::vector<std::string> SmallJson::items(const std::string& pointer) const
{
    const nlohmann::json* value = m_document->at(pointer);
    std::vector<std::string> all(value && value->is_array() ? value->size() : 0);
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = pointer + '/' + std::to_string(index);
    return all;
}

std::string SmallJson::joinedItems(const std::string& pointer) const
{
    std::string joined;
    for (std::string_view separator; const std::string& item : items(pointer))
        joined.append(std::exchange(separator, ",")).append(text(item));
    return joined;
}

std::vector<std::string> SmallJson::keys(const std::string& pointer) const
{
    std::vector<std::string> all;
    if (const nlohmann::json* value = m_document->at(pointer); value && value->is_object()) {
        for (const auto& member : value->items())
            all.push_back(member.key());
    }
    return all;
}

} // namespace npuscope
