#pragma once

#include "analysis/table.h"

#include <nlohmann/json.hpp>

namespace npuscope {

// Shared by the sources that write JSON; no other header includes this one.

using Json = nlohmann::ordered_json;

/// An object with the schema version.
Json newDocument();
std::string documentText(const Json& document);
/// An object for each row. A key `a.b` nests.
Json rowsAsJson(const Table& table);

template <class T>
void setIfKnown(Json& object, const char* key, const std::optional<T>& value)
{
    if (value)
        object[key] = *value;
}

} // namespace npuscope
