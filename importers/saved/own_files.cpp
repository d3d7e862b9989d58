#include "saved/own_files.h"

#include "base/strings.h"
#include "io/text_source.h"
#include "saved/section_content.h"
#include "saved/sections.h"

#include <fstream>
#include <utility>

namespace npuscope {

bool isConvertedTrace(const Path& file)
{
    return contains(textHead(file, 512), R"("name":"generator","pid":0,"args":{"name":"npuscope"})");
}

bool isSavedRun(const Path& file)
{
    return textHead(file, savedMagic.size()) == savedMagic;
}

std::vector<std::string> originsOfSavedFile(const Path& file)
{
    try {
        std::vector<std::string> origins;
        std::ifstream stream(file, std::ios::binary);
        for (bool startsRun = false; const Section& section : listSections(file)) {
            startsRun = startsRun || section.tag == "RUN ";
            if (section.tag != "CAPT" || !std::exchange(startsRun, false))
                continue;
            CaptureHead head;
            readSectionInto(stream, section, &head);
            origins.push_back(head.facts.path);
        }
        return origins;
    } catch (const DamagedSave&) {
        return {};
    } catch (const InputError&) {
        return {};
    }
}

} // namespace npuscope
