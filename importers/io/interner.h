#pragma once

#include "run/string_pool.h"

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
        // Neighbouring records mostly repeat a value, and comparing is cheaper than hashing.
        if (raw == m_lastRaw)
            return m_lastId;
        if (raw.empty())
            return StringId::None;
        auto found = m_ids.find(raw);
        if (found == m_ids.end())
            found = m_ids.emplace(m_raws.emplace_back(raw), m_pool.intern(m_clean(raw))).first;
        m_lastRaw = found->first;
        return m_lastId = found->second;
    }

private:
    StringPool& m_pool;
    Cleaner m_clean;
    std::deque<std::string> m_raws;
    tsl::robin_map<std::string_view, StringId> m_ids;
    std::string_view m_lastRaw;
    StringId m_lastId{};
};

} // namespace npuscope
