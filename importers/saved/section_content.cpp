#include "saved/section_content.h"

#include "saved/attachment_fields.h"
#include "saved/capture_fields.h"

namespace npuscope {

std::string encodeSection(SectionContent content)
{
    return std::visit([](auto* value) { return encodeFields(*value, Masking::On); }, content);
}

void decodeSection(std::string_view bytes, std::size_t stringCount, SectionContent content)
{
    FieldReader fields(bytes, stringCount);
    std::visit([&](auto* value) { listFields(fields, *value); }, content);
}

void readSectionInto(std::istream& file, const Section& section, SectionContent content,
                     std::size_t stringCount)
{
    const auto decode = section.version == 1 ? decodeVersion1Section : decodeSection;
    try {
        decode(readSection(file, section), stringCount, content);
    } catch (const protozero::exception&) {
        throw DamagedSave();
    }
}

} // namespace npuscope
