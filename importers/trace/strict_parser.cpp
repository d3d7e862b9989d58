#include "trace/strict_parser.h"

#include "text/strings.h"

#include <simdjson.h>

#include <utility>

namespace npuscope {

namespace ondemand = simdjson::ondemand;

namespace {

static_assert(StrictParser::margin > simdjson::SIMDJSON_PADDING);

std::string_view trimmedBetween(const char* from, const char* to)
{
    while (isSpace(to[-1]))
        --to;
    return {from, to};
}

/// Calls `visit(key, value, token)` for each member. `token` is the value's first token, raw.
template <class Visit>
bool forEachMember(ondemand::value& value, Visit visit)
{
    ondemand::object object;
    if (value.get_object().get(object))
        return false;
    for (auto member : object) {
        if (member.error())
            return false;
        ondemand::field& field = member.value_unsafe();
        const std::string_view token = field.value().raw_json_token();
        // Between a key's closing quote and its value there is only a colon and space.
        const char* keyEnd = token.data() - 1;
        while (*keyEnd != '"')
            --keyEnd;
        if (!visit(std::string_view(field.key().raw(), keyEnd), field.value(), token))
            return false;
    }
    return true;
}

/// The whole text of a value, which is consumed if it is nested.
[[gnu::always_inline]] inline bool rawValue(ondemand::value& value, std::string_view token,
                                            std::string_view& raw)
{
    if (token.empty())
        return false;
    switch (token.front()) {
    case '[':
        if (ondemand::array array; value.get_array().get(array) || array.raw_json().get(token))
            return false;
        break;
    case '{':
        if (ondemand::object object; value.get_object().get(object) || object.raw_json().get(token))
            return false;
        break;
    case ',':
    case ':':
    case ']':
    case '}': return false;
    default: break;
    }
    raw = trimmedBetween(token.data(), token.data() + token.size());
    return true;
}

} // namespace

struct StrictParser::State {
    ondemand::parser parser;
    std::vector<JsonMember> args;

    bool readArgs(ondemand::value& object, std::string_view opening, std::string_view& raw)
    {
        args.clear();
        const bool whole =
            forEachMember(object, [&](std::string_view key, ondemand::value& value, std::string_view token) {
                return rawValue(value, token, args.emplace_back(JsonMember{key, {}}).value);
            });
        const char* next = nullptr;
        if (!whole || object.current_location().get(next))
            return false;
        raw = trimmedBetween(&opening.front(), next);
        return true;
    }

    bool readEvent(ondemand::value& event, EventFields& fields)
    {
        args.clear();
        return forEachMember(event, [&](std::string_view key, ondemand::value& value, std::string_view token) {
            std::string_view unused;
            std::string_view* slot = fields.slot(key);
            if (slot == &fields.args && token.starts_with('{'))
                return readArgs(value, token, fields.args);
            return rawValue(value, token, slot ? *slot : unused);
        });
    }

    bool readArray(std::string_view json, std::uint64_t offset, EventDecoder& decoder)
    {
        ondemand::document document;
        ondemand::array events;
        if (parser.iterate(json.data(), json.size(), json.size() + simdjson::SIMDJSON_PADDING).get(document) ||
            document.get_array().get(events))
            return false;
        for (auto element : events) {
            if (element.error())
                return false;
            ondemand::value& event = element.value_unsafe();
            const char* start = event.raw_json_token().data();
            EventFields fields;
            if (!readEvent(event, fields))
                return false;
            decoder.add(fields, args, offset + (start - json.data() - 1));
        }
        // The array may have closed early, at the real end of the events.
        return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    }
};

StrictParser::StrictParser() : m_state(std::make_unique<State>()) {}
StrictParser::~StrictParser() = default;

bool StrictParser::parse(std::span<char> text, std::uint64_t offset, EventDecoder& decoder)
{
    const std::size_t last = std::string_view(text.data(), text.size()).find_last_not_of(" \t\r\n");
    if (last == std::string_view::npos || text[last] != ',')
        return false;
    char* open = text.data() - 1;
    char* close = text.data() + last;
    *open = '[';
    *close = ']';
    const char after = std::exchange(close[1], ' ');
    const bool whole = m_state->readArray({open, close + 1}, offset, decoder);
    *close = ',';
    close[1] = after;
    return whole;
}

std::string StrictParser::implementation()
{
    return simdjson::get_active_implementation()->name();
}

} // namespace npuscope
