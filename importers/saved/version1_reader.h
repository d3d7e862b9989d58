#pragma once

#include "base/column.h"
#include "base/string_pool.h"
#include "saved/sections.h"

#include <bit>
#include <functional>
#include <map>
#include <protozero/varint.hpp>

namespace npuscope {

/// Reads the untagged values of format 1. Each type has its list in `version1_fields.cpp`. Throws `DamagedSave`
/// and protozero's exceptions.
class Version1Reader {
public:
    Version1Reader(std::string_view bytes, std::size_t stringCount)
        : m_next(bytes.data()), m_end(bytes.data() + bytes.size()), m_stringCount(stringCount)
    {
    }

    /// The caller names the types that the file has, so that a member of any other type does not compile.
    template <class... Stored>
    void fields(std::type_identity_t<Stored>&... values)
    {
        (read(values), ...);
    }

    template <class Enum, std::size_t Count>
    Enum choice(const std::array<Enum, Count>& choices)
    {
        return choices[below(Count)];
    }

    /// Reads one field of each item as its difference from the one before.
    template <class Item, class Field = std::identity>
    void rising(std::vector<Item>& items, Field field = {})
    {
        items.resize(count());
        std::uint64_t sum = 0;
        for (Item& item : items) {
            auto& value = std::invoke(field, item);
            sum += static_cast<std::uint64_t>(protozero::decode_zigzag64(varint()));
            value = static_cast<std::remove_reference_t<decltype(value)>>(sum);
        }
    }

    /// Reads one field of each item.
    template <class Stored, class Item>
    void column(std::vector<Item>& items, std::type_identity_t<Stored> Item::* field)
    {
        items.resize(count());
        for (Item& item : items)
            read(item.*field);
    }

private:
    std::uint64_t varint() { return protozero::decode_varint(&m_next, m_end); }

    std::uint64_t below(std::uint64_t limit)
    {
        const std::uint64_t value = varint();
        requireIntact(value < limit);
        return value;
    }

    /// Every item takes a byte at least, which bounds what a damaged count can allocate.
    std::uint64_t count()
    {
        const std::uint64_t size = varint();
        requireIntact(size <= static_cast<std::uint64_t>(m_end - m_next));
        return size;
    }

    template <class T>
    void read(T& value)
    {
        if constexpr (std::is_same_v<T, StringId>) {
            value = static_cast<StringId>(below(m_stringCount));
        } else if constexpr (std::is_same_v<T, double>) {
            value = std::bit_cast<double>(__builtin_bswap64(varint()));
        } else if constexpr (std::is_unsigned_v<T>) {
            value = static_cast<T>(varint());
        } else if constexpr (std::is_signed_v<T>) {
            value = static_cast<T>(protozero::decode_zigzag64(varint()));
        } else if constexpr (requires { value.resize(0); }) {
            value.resize(count());
            for (auto& item : value)
                read(item);
        } else {
            readFields(*this, value);
        }
    }

    void read(std::string& text)
    {
        const std::uint64_t size = count();
        text.assign(m_next, size);
        m_next += size;
    }

    template <class T>
    void read(std::optional<T>& value)
    {
        if (varint() != 0)
            read(value.emplace());
    }

    template <class T>
    void read(std::shared_ptr<const T>& pointer)
    {
        const auto value = std::make_shared<T>();
        read(*value);
        pointer = value;
    }

    template <class First, class Second>
    void read(std::pair<First, Second>& pair)
    {
        fields<First, Second>(pair.first, pair.second);
    }

    template <class Key, class Value>
    void read(std::map<Key, Value>& map)
    {
        std::vector<std::pair<Key, Value>> entries;
        read(entries);
        map.insert(entries.begin(), entries.end());
    }

    const char* m_next;
    const char* m_end;
    std::size_t m_stringCount;
};

} // namespace npuscope
