#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

namespace npuscope {

/// The one of `values` whose `keyOf` is `key`, if there is one.
template <class Value, std::size_t Count>
std::optional<Value> valueOfKey(const std::array<Value, Count>& values, std::string_view key)
{
    for (const Value value : values) {
        if (keyOf(value) == key)
            return value;
    }
    return std::nullopt;
}

/// The value of the first entry of `table` whose key passes `test`, if there is one.
template <class Key, class Value, std::size_t Count, class Test>
std::optional<Value> valueWhere(const std::pair<Key, Value> (&table)[Count], Test test)
{
    for (const auto& [key, value] : table) {
        if (test(key))
            return value;
    }
    return std::nullopt;
}

/// The value of `key` in `table`, if it is there.
template <class Value, std::size_t Count>
std::optional<Value> valueOfKey(const std::pair<std::string_view, Value> (&table)[Count], std::string_view key)
{
    return valueWhere(table, [key](std::string_view each) { return each == key; });
}

} // namespace npuscope
