#pragma once

#include "saved/tagged_fields.h"
#include "store/problem.h"

namespace npuscope {

// These numbers are the file format: never change one, or use it again for something else.

inline Position::Kind knownValue(Position::Kind value)
{
    return value <= Position::Kind::Slice ? value : Position::Kind::None;
}

void listFields(auto& fields, Message& it);

void listFields(auto& fields, MessageArgument& it)
{
    const auto alternative = [&]<class T>(FieldTag tag, std::optional<T> value) {
        if (const T* held = std::get_if<T>(&it.value); held && !fields.reads)
            value = *held;
        fields(tag, value);
        if (fields.reads && value)
            it.value = std::move(*value);
    };
    alternative(1, std::optional<std::string>());
    alternative(2, std::optional<std::int64_t>());
    alternative(3, std::optional<double>());
    alternative(4, std::optional<Message>());
}

void listFields(auto& fields, Message& it)
{
    fields(1, it.id);
    fields(2, it.arguments);
}

void listFields(auto& fields, Problem& it)
{
    std::string kind(keyOf(it.kind));
    fields(1, kind);
    fields(2, it.file);
    fields(3, it.position.kind);
    fields(4, it.position.number);
    fields(5, it.count);
    fields(6, it.detail);
    fields(7, it.table);
    if (!fields.reads)
        return;
    // A kind of a later version may mean that something is missing.
    const std::optional<ProblemKind> known = problemKindFromKey(kind);
    it.kind = known.value_or(ProblemKind::Unreadable);
    if (!known)
        it.detail = Message("problem." + kind, it.file);
}

} // namespace npuscope
