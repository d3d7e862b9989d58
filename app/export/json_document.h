#pragma once

#include "base/message.h"
#include "layers/layer_map.h"
#include "present/table.h"

#include <nlohmann/json.hpp>

namespace npuscope {

// Shared by the sources that write JSON; no other header includes this one.

using JsonValue = nlohmann::ordered_json;

/// An object with the schema version.
JsonValue newDocument();
std::string documentText(const JsonValue& document);
/// An object for each row. A key `a.b` nests.
JsonValue rowsAsJson(const Table& table, Translator translate);

template <class T>
void setIfKnown(JsonValue& object, const char* key, const std::optional<T>& value)
{
    if (value)
        object[key] = *value;
}

/// An object with a key for each part that a split layer can have.
JsonValue partTimesAsJson(const PartTimes& times);

/// An array of sentences.
JsonValue messagesAsJson(std::span<const Message> messages, Translator translate);

} // namespace npuscope
