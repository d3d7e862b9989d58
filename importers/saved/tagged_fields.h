#pragma once

#include "base/masking.h"
#include "base/string_pool.h"
#include "saved/sections.h"

#include <bit>
#include <functional>
#include <map>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace npuscope {

// Format 2 is protobuf. Each type lists its fields once, in a `listFields(fields, value)` that serves both
// directions. A field that the reader does not know is passed over, and one that the file lacks keeps its
// default.

using FieldTag = protozero::pbf_tag_type;

template <class T>
constexpr bool isOptional = false;
template <class T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <class T>
concept VarintValue = std::is_integral_v<T> || std::is_enum_v<T>;

template <class First, class Second>
void listFields(auto& fields, std::pair<First, Second>& pair)
{
    fields(1, pair.first);
    fields(2, pair.second);
}

/// A file may be handed on, and the settings stay with their user.
enum class Masking : std::uint8_t { On, Off };

/// With masking on, each text is masked, unless its field is listed as `verbatim`.
class FieldWriter {
public:
    static constexpr bool reads = false;

    explicit FieldWriter(protozero::pbf_writer& message, Masking masking = Masking::On)
        : m_message(message), m_masking(masking)
    {
    }

    template <class T>
    void operator()(FieldTag tag, T& value)
    {
        if constexpr (VarintValue<T>) {
            m_message.add_uint64(tag, numberOf(value));
        } else if constexpr (std::is_same_v<T, double>) {
            m_message.add_double(tag, value);
        } else if constexpr (std::is_same_v<T, std::string>) {
            m_message.add_bytes(tag, m_masking == Masking::On ? masked(value) : value);
        } else if constexpr (isOptional<T>) {
            if (value)
                (*this)(tag, *value);
        } else if constexpr (requires { value.begin(); }) {
            for (auto& item : value)
                (*this)(tag, item);
        } else {
            group(tag, [&](FieldWriter& inner) { listFields(inner, value); });
        }
    }

    template <class T>
    void operator()(FieldTag tag, std::shared_ptr<const T>& pointer)
    {
        (*this)(tag, const_cast<T&>(*pointer));
    }

    template <class Key, class Value>
    void operator()(FieldTag tag, std::map<Key, Value>& map)
    {
        std::vector<std::pair<Key, Value>> entries(map.begin(), map.end());
        (*this)(tag, entries);
    }

    void verbatim(FieldTag tag, const std::string& bytes) { m_message.add_bytes(tag, bytes); }
    void verbatim(FieldTag tag, const std::vector<std::string>& texts)
    {
        for (const std::string& text : texts)
            verbatim(tag, text);
    }

    /// Writes the fields that `list` names as a message of their own.
    template <class List>
    void group(FieldTag tag, List list)
    {
        // protozero's own nesting would leave out an empty message, and so an item of a list.
        std::string bytes;
        protozero::pbf_writer message(bytes);
        FieldWriter inner(message, m_masking);
        list(inner);
        if (bytes.size() > std::numeric_limits<std::int32_t>::max())
            throw std::bad_alloc();
        m_message.add_message(tag, bytes);
    }

    /// Writes one number of each item, packed.
    template <class Items, class Field = std::identity>
    void column(FieldTag tag, Items& items, Field field = {})
    {
        if (items.empty())
            return;
        protozero::packed_field_uint64 packed(m_message, tag);
        for (auto& item : items)
            packed.add_element(numberOf(std::invoke(field, item)));
    }

    /// Writes one field of each item as its difference from the one before.
    template <class Items, class Field = std::identity>
    void rising(FieldTag tag, Items& items, Field field = {})
    {
        if (items.empty())
            return;
        protozero::packed_field_sint64 packed(m_message, tag);
        std::uint64_t before = 0;
        for (auto& item : items) {
            const auto value = static_cast<std::uint64_t>(std::invoke(field, item));
            packed.add_element(static_cast<std::int64_t>(value - std::exchange(before, value)));
        }
    }

private:
    template <class T>
    static std::uint64_t numberOf(const T& value)
    {
        if constexpr (isOptional<T>)
            return value ? numberOf(*value) + 1 : 0;
        // Round numbers have their zeros at the low end, and so come out short when reversed.
        else if constexpr (std::is_same_v<T, double>)
            return __builtin_bswap64(std::bit_cast<std::uint64_t>(value));
        else if constexpr (std::is_signed_v<T>)
            return protozero::encode_zigzag64(value);
        else
            return static_cast<std::uint64_t>(value);
    }

    protozero::pbf_writer& m_message;
    Masking m_masking;
};

/// Throws `DamagedSave` and protozero's exceptions. An enumeration needs a `knownValue(value)`, which replaces
/// those of later versions.
class FieldReader {
public:
    static constexpr bool reads = true;

    FieldReader(std::string_view bytes, std::size_t stringCount, int depth = 0)
        : m_bytes(bytes), m_stringCount(stringCount), m_depth(depth)
    {
        constexpr int deepest = 40;
        requireIntact(depth < deepest);
    }

    template <class T>
    void operator()(FieldTag tag, T& value)
    {
        for (protozero::pbf_reader field = start(); field.next(tag);)
            read(field, value);
    }

    void verbatim(FieldTag tag, auto& value) { (*this)(tag, value); }

    template <class List>
    void group(FieldTag tag, List list)
    {
        for (protozero::pbf_reader field = start(); field.next(tag);) {
            FieldReader inner(bytesOf(field), m_stringCount, m_depth + 1);
            list(inner);
        }
    }

    /// Lengthens `items` to what the column holds.
    template <class Items, class Field = std::identity>
    void column(FieldTag tag, Items& items, Field field = {})
    {
        unpack(tag, items, [&](auto& item, std::uint64_t number) { assign(std::invoke(field, item), number); });
    }

    template <class Items, class Field = std::identity>
    void rising(FieldTag tag, Items& items, Field field = {})
    {
        std::uint64_t sum = 0;
        unpack(tag, items, [&](auto& item, std::uint64_t number) {
            auto& value = std::invoke(field, item);
            sum += static_cast<std::uint64_t>(protozero::decode_zigzag64(number));
            value = static_cast<std::remove_reference_t<decltype(value)>>(sum);
        });
    }

private:
    protozero::pbf_reader start() const { return {m_bytes.data(), m_bytes.size()}; }

    static std::string_view bytesOf(protozero::pbf_reader& field)
    {
        requireIntact(field.wire_type() == protozero::pbf_wire_type::length_delimited);
        const protozero::data_view view = field.get_view();
        return {view.data(), view.size()};
    }

    template <class Items, class Store>
    void unpack(FieldTag tag, Items& items, Store store)
    {
        protozero::pbf_reader field = start();
        if (!field.next(tag))
            return;
        const std::string_view bytes = bytesOf(field);
        // Each number has one byte without the top bit.
        const auto count =
            static_cast<std::size_t>(std::ranges::count_if(bytes, [](char c) { return (c & 0x80) == 0; }));
        items.resize(std::max(items.size(), count));
        const char* next = bytes.data();
        for (std::size_t index = 0; index < count; ++index)
            store(items[index], protozero::decode_varint(&next, bytes.data() + bytes.size()));
    }

    template <class T>
    void assign(T& value, std::uint64_t number) const
    {
        if constexpr (isOptional<T>) {
            if (number != 0)
                assign(value.emplace(), number - 1);
        } else if constexpr (std::is_same_v<T, StringId>) {
            requireIntact(number < m_stringCount);
            value = static_cast<StringId>(number);
        } else if constexpr (std::is_enum_v<T>) {
            value = knownValue(static_cast<T>(
                std::min<std::uint64_t>(number, std::numeric_limits<std::underlying_type_t<T>>::max())));
        } else if constexpr (std::is_same_v<T, double>) {
            value = std::bit_cast<double>(__builtin_bswap64(number));
        } else if constexpr (std::is_signed_v<T>) {
            value = static_cast<T>(protozero::decode_zigzag64(number));
        } else {
            value = static_cast<T>(number);
        }
    }

    /// Reads one occurrence of a field. A list takes it as its next item.
    template <class T>
    void read(protozero::pbf_reader& field, T& value) const
    {
        if constexpr (VarintValue<T>) {
            requireIntact(field.wire_type() == protozero::pbf_wire_type::varint);
            assign(value, field.get_uint64());
        } else if constexpr (std::is_same_v<T, double>) {
            requireIntact(field.wire_type() == protozero::pbf_wire_type::fixed64);
            value = field.get_double();
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = bytesOf(field);
        } else if constexpr (isOptional<T>) {
            read(field, value.emplace());
        } else if constexpr (requires { value.begin(); }) {
            read(field, value.emplace_back());
        } else {
            FieldReader inner(bytesOf(field), m_stringCount, m_depth + 1);
            listFields(inner, value);
        }
    }

    template <class T>
    void read(protozero::pbf_reader& field, std::shared_ptr<const T>& pointer) const
    {
        const auto value = std::make_shared<T>();
        read(field, *value);
        pointer = value;
    }

    template <class Key, class Value>
    void read(protozero::pbf_reader& field, std::map<Key, Value>& map) const
    {
        std::pair<Key, Value> entry;
        read(field, entry);
        map.insert(std::move(entry));
    }

    std::string_view m_bytes;
    std::size_t m_stringCount;
    int m_depth;
};

std::string encodeFields(auto& value, Masking masking)
{
    std::string bytes;
    protozero::pbf_writer message(bytes);
    FieldWriter fields(message, masking);
    listFields(fields, value);
    return bytes;
}

/// Throws `DamagedSave`. The value holds no `StringId`.
template <class Value>
Value decodeFields(std::string_view bytes)
{
    try {
        Value value;
        FieldReader fields(bytes, 1);
        listFields(fields, value);
        return value;
    } catch (const protozero::exception&) {
        throw DamagedSave();
    }
}

} // namespace npuscope
