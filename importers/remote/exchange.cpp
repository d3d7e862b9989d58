#include "remote/exchange.h"

#include "saved/attachment_fields.h"
#include "saved/saved_checks.h"

#include <fmt/format.h>

#include <charconv>

namespace npuscope {

RemoteRequest::Kind knownValue(RemoteRequest::Kind value)
{
    requireIntact(value <= RemoteRequest::Kind::Digest);
    return value;
}

void listFields(auto& fields, RemoteRequest& it)
{
    fields(1, it.kind);
    fields(2, it.run);
    fields(3, it.capture);
    fields(4, it.path);
    fields(5, it.options);
}

void listFields(auto& fields, ListedCapture& it)
{
    fields(1, it.path);
    fields(2, it.family);
    fields(3, it.rank);
    fields(4, it.bytes);
}

void listFields(auto& fields, ListedRun& it)
{
    fields(1, it.name);
    fields(2, it.path);
    fields(3, it.captures);
    fields(4, it.hasLog);
    fields(5, it.isCycle);
}

void listFields(auto& fields, RemoteFailure& it)
{
    fields(1, it.message);
    fields(2, it.details);
    fields(3, it.isOfPattern);
}

void listFields(auto& fields, RemoteReply& it)
{
    fields(1, it.runs);
    fields(2, it.extras);
    fields(3, it.failure);
}

std::string frameOf(FrameKind kind, std::string_view content)
{
    return fmt::format("{}{:08x}{}", static_cast<char>(kind), content.size(), content);
}

std::optional<std::size_t> sizeOfFrame(std::string_view head)
{
    std::size_t size = 0;
    const char* const end = head.data() + head.size();
    if (head.size() != frameHeadBytes || std::from_chars(head.data() + 1, end, size, 16).ptr != end ||
        size > mostFrameBytes)
        return std::nullopt;
    return size;
}

std::string encodeRequest(RemoteRequest request)
{
    return encodeFields(request, Masking::Off);
}

std::string encodeReply(RemoteReply reply)
{
    return encodeFields(reply, Masking::Off);
}

RemoteRequest decodeRequest(std::string_view bytes)
{
    return decodeFields<RemoteRequest>(bytes);
}

RemoteReply decodeReply(std::string_view bytes)
{
    auto reply = decodeFields<RemoteReply>(bytes);
    checkSaved(reply.extras);
    for (const ListedRun& run : reply.runs)
        requireIntact(!run.captures.empty());
    return reply;
}

} // namespace npuscope
