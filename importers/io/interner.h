#pragma once

#include "base/string_pool.h"

#include <array>
#include <cstring>
#include <functional>

namespace npuscope {

/// A table of raw texts for one thread, in front of the shared pool. A text is cleaned up only the first
/// time it is seen, and the pool's lock is taken only then.
class Interner {
public:
    using Cleaner = std::function<std::string(std::string_view)>;

    Interner(StringPool& pool, Cleaner clean) : m_pool(pool), m_clean(std::move(clean)) {}

    [[gnu::always_inline]] StringId operator()(std::string_view raw)
    {
        if (raw.empty())
            return StringId::None;
        // A few hundred texts make up nearly all of a file. For those up to 16 bytes, the ends are the text.
        const Ends ends = endsOf(raw);
        Recent& recent =
            m_recent[((ends[0] + ends[1] * 31 + raw.size()) * 0x9E3779B97F4A7C15) >> (64 - recentBits)];
        if (recent.raw.size() != raw.size() || recent.ends[0] != ends[0] || recent.ends[1] != ends[1] ||
            (raw.size() > sizeof ends && recent.raw != raw))
            recent = lookUp(raw, ends);
        return recent.id;
    }

private:
    static constexpr int recentBits = 11;
    using Ends = std::array<std::uint64_t, 2>;

    struct Recent {
        Ends ends{};
        std::string_view raw;
        StringId id{};
    };

    template <class Word>
    static Ends wordsAtEnds(std::string_view raw)
    {
        std::array<Word, 2> words{};
        std::memcpy(&words[0], &raw.front(), sizeof(Word));
        std::memcpy(&words[1], &raw[raw.size() - sizeof(Word)], sizeof(Word));
        return {words[0], words[1]};
    }

    static Ends endsOf(std::string_view raw)
    {
        return raw.size() >= 8   ? wordsAtEnds<std::uint64_t>(raw)
               : raw.size() >= 4 ? wordsAtEnds<std::uint32_t>(raw)
               : raw.size() >= 2 ? wordsAtEnds<std::uint16_t>(raw)
                                 : wordsAtEnds<std::uint8_t>(raw);
    }

    [[gnu::noinline]] Recent lookUp(std::string_view raw, const Ends& ends)
    {
        auto found = m_ids.find(raw);
        if (found == m_ids.end())
            found = m_ids.emplace(m_raws.emplace_back(raw), m_pool.intern(m_clean(raw))).first;
        return {ends, found->first, found->second};
    }

    StringPool& m_pool;
    Cleaner m_clean;
    std::deque<std::string> m_raws;
    /// With the hashes stored, a probe reads no text but the right one.
    tsl::robin_map<std::string_view, StringId, std::hash<std::string_view>, std::equal_to<>,
                   std::allocator<std::pair<std::string_view, StringId>>, true>
        m_ids;
    std::vector<Recent> m_recent = std::vector<Recent>(std::size_t{1} << recentBits);
};

} // namespace npuscope
