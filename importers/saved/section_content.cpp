#include "saved/section_content.h"

#include "saved/attachment_fields.h"
#include "saved/capture_fields.h"

namespace npuscope {

std::string encodeSection(SectionContent content)
{
    std::string bytes;
    protozero::pbf_writer message(bytes);
    FieldWriter fields(message);
    std::visit([&](auto* value) { listFields(fields, *value); }, content);
    return bytes;
}

void decodeSection(std::string_view bytes, std::size_t stringCount, SectionContent content)
{
    FieldReader fields(bytes, stringCount);
    std::visit([&](auto* value) { listFields(fields, *value); }, content);
}

} // namespace npuscope
