#pragma once

#include "base/column.h"
#include "base/string_pool.h"
#include "saved/sections.h"

#include <array>
#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace npuscope {

/// Writes or reads the content of a section. Each type lists its fields once, in a `transfer(codec, value)`
/// that serves both directions. Reading throws `DamagedSave`.
template <bool Reads>
class Codec {
public:
    static constexpr bool reads = Reads;

    Codec() = default;
    /// A `StringId` must be below `stringCount`.
    Codec(std::string content, std::size_t stringCount)
        : m_bytes(std::move(content)), m_stringCount(stringCount)
    {
    }

    const std::string& content() const { return m_bytes; }

    /// Writing leaves the values as they are.
    template <class... Values>
    void operator()(const Values&... values)
    {
        (code(const_cast<Values&>(values)), ...);
    }

    /// An enumerator up to `last`.
    template <class Enum>
    void choice(Enum& value, Enum last)
    {
        auto number = static_cast<std::uint64_t>(value);
        varint(number);
        require(number <= static_cast<std::uint64_t>(last));
        store(value, static_cast<Enum>(number));
    }

    /// One field of each item, as its difference from the one before. The first call sizes `items`.
    template <class Item, class Field = std::identity>
    void rising(std::vector<Item>& items, Field field = {})
    {
        resize(items);
        std::uint64_t before = 0;
        for (Item& item : items) {
            auto& value = std::invoke(field, item);
            auto difference = static_cast<std::int64_t>(static_cast<std::uint64_t>(value) - before);
            code(difference);
            before += static_cast<std::uint64_t>(difference);
            store(value, static_cast<std::remove_reference_t<decltype(value)>>(before));
        }
    }

    /// One field of each item.
    template <class Item, class Field>
    void column(std::vector<Item>& items, Field field)
    {
        resize(items);
        for (Item& item : items)
            code(std::invoke(field, item));
    }

    static void require(bool holds)
    {
        if (Reads && !holds)
            throw DamagedSave();
    }

private:
    template <class T>
    static void store(T& place, T value)
    {
        if constexpr (Reads)
            place = value;
    }

    void varint(std::uint64_t& value)
    {
        if constexpr (Reads) {
            value = 0;
            for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
                require(m_position < m_bytes.size() && shift < 64);
                byte = static_cast<unsigned char>(m_bytes[m_position++]);
                value |= std::uint64_t{byte & 0x7F} << shift;
            }
        } else {
            std::uint64_t rest = value;
            for (; rest >= 0x80; rest >>= 7)
                m_bytes += static_cast<char>(rest | 0x80);
            m_bytes += static_cast<char>(rest);
        }
    }

    /// Every item takes a byte at least, which bounds what a damaged count can allocate.
    std::uint64_t count(std::uint64_t size)
    {
        varint(size);
        require(size <= m_bytes.size() - m_position);
        return size;
    }

    template <class List>
    void resize(List& items)
    {
        if (const std::uint64_t size = count(items.size()); Reads)
            items.resize(size);
    }

    template <class T>
    void code(T& value)
    {
        if constexpr (std::is_same_v<T, StringId>) {
            choice(value, static_cast<StringId>(m_stringCount - 1));
        } else if constexpr (std::is_same_v<T, double>) {
            // Round numbers have their zeros at the low end, and so come out short when reversed.
            std::uint64_t bits = __builtin_bswap64(std::bit_cast<std::uint64_t>(value));
            varint(bits);
            store(value, std::bit_cast<double>(__builtin_bswap64(bits)));
        } else if constexpr (std::is_unsigned_v<T>) {
            std::uint64_t wide = value;
            varint(wide);
            store(value, static_cast<T>(wide));
        } else if constexpr (std::is_signed_v<T>) {
            std::uint64_t folded = static_cast<std::uint64_t>(value) << 1 ^ (value < 0 ? ~std::uint64_t{0} : 0);
            varint(folded);
            store(value, static_cast<T>(folded >> 1 ^ (0 - (folded & 1))));
        } else if constexpr (requires { value.resize(0); }) {
            resize(value);
            for (auto& item : value)
                code(item);
        } else {
            transfer(*this, value);
        }
    }

    void code(std::string& text)
    {
        const std::uint64_t size = count(text.size());
        if constexpr (Reads) {
            text = m_bytes.substr(m_position, size);
            m_position += size;
        } else {
            m_bytes += text;
        }
    }

    template <class T>
    void code(std::optional<T>& value)
    {
        bool known = value.has_value();
        code(known);
        if (known)
            code(Reads ? value.emplace() : *value);
    }

    template <class T>
    void code(std::shared_ptr<const T>& pointer)
    {
        if constexpr (Reads)
            pointer = std::make_shared<T>();
        (*this)(*pointer);
    }

    template <class T>
    void code(OptionalColumn<T>& values)
    {
        code(values.values());
    }

    template <class T, std::size_t Size>
    void code(std::array<T, Size>& values)
    {
        for (T& value : values)
            code(value);
    }

    template <class First, class Second>
    void code(std::pair<First, Second>& pair)
    {
        (*this)(pair.first, pair.second);
    }

    template <class Key, class Value>
    void code(std::map<Key, Value>& map)
    {
        std::vector<std::pair<Key, Value>> entries(map.begin(), map.end());
        code(entries);
        if constexpr (Reads)
            map.insert(entries.begin(), entries.end());
    }

    std::string m_bytes;
    std::size_t m_position = 0;
    std::size_t m_stringCount = 1;
};

} // namespace npuscope
