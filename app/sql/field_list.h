#pragma once

#include "sql/sql_tables.h"

namespace npuscope {

template <class T>
SqlValue sqlValueOf(const T& value)
{
    if constexpr (requires { value.has_value(); })
        return value ? sqlValueOf(*value) : SqlValue();
    else if constexpr (std::is_integral_v<T>)
        return static_cast<std::int64_t>(value);
    else if constexpr (std::is_floating_point_v<T>)
        return value;
    else
        return std::string_view(value);
}

/// Collects fields whose getters may point into `owner`.
class FieldList {
public:
    FieldList(std::shared_ptr<const void> owner, std::size_t count) : m_owner(std::move(owner)), m_rows{count}
    {
    }

    template <class Get>
    void add(std::string name, std::string_view type, const Get& get)
    {
        m_rows.fields.push_back(
            {std::move(name), type, [get, owner = m_owner](Row row) { return sqlValueOf(get(row)); }});
    }
    template <class Get>
    void integer(std::string name, const Get& get)
    {
        add(std::move(name), "INTEGER", get);
    }
    template <class Get>
    void text(std::string name, const Get& get)
    {
        add(std::move(name), "TEXT", get);
    }
    void device(std::int64_t key)
    {
        add("device", "INTEGER REFERENCES devices", [key](Row) { return key; });
    }
    SqlRows finish() && { return std::move(m_rows); }

private:
    std::shared_ptr<const void> m_owner;
    SqlRows m_rows;
};

} // namespace npuscope
