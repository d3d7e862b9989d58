#pragma once

#include "base/string_pool.h"

#include <functional>

namespace npuscope {

/// A table of raw texts for one thread, in front of the shared pool. A text is cleaned up only the first
/// time it is seen, and the pool's lock is taken only then.
class Interner {
public:
    using Cleaner = std::function<std::string(std::string_view)>;

    Interner(StringPool& pool, Cleaner clean) : m_pool(pool), m_clean(std::move(clean)) {}

    StringId operator()(std::string_view raw)
    {
        if (raw.empty())
            return StringId::None;
        // Neighbouring records mostly have the same process, thread and category.
        if (raw == m_last.first)
            return m_last.second;
        const auto found = m_ids.find(raw);
        m_last = found != m_ids.end() ? *found : add(raw);
        return m_last.second;
    }

private:
    using Entry = std::pair<std::string_view, StringId>;

    Entry add(std::string_view raw)
    {
        return *m_ids.emplace(m_raws.emplace_back(raw), m_pool.intern(m_clean(raw))).first;
    }

    StringPool& m_pool;
    Cleaner m_clean;
    Entry m_last;
    std::deque<std::string> m_raws;
    /// With the hashes stored, a probe reads no text but the right one.
    tsl::robin_map<std::string_view, StringId, std::hash<std::string_view>, std::equal_to<>,
                   std::allocator<std::pair<std::string_view, StringId>>, true>
        m_ids;
};

} // namespace npuscope
