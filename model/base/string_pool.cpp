#include "base/string_pool.h"

namespace npuscope {

StringPool::StringPool() : m_views(1) {}

StringId StringPool::intern(std::string_view text)
{
    if (text.empty())
        return StringId::None;
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_ids.find(text); found != m_ids.end())
        return found->second;
    const auto id = static_cast<StringId>(m_views.size());
    m_views.emplace_back(m_storage.emplace_back(text));
    m_ids.emplace(m_views.back(), id);
    return id;
}

StringId StringPool::find(std::string_view text) const
{
    const auto found = m_ids.find(text);
    return found == m_ids.end() ? StringId::None : found->second;
}

} // namespace npuscope
