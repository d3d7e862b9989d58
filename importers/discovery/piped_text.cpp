#include "discovery/piped_text.h"

#include "ascend/known_files.h"
#include "io/byte_source.h"

#include <fstream>

namespace npuscope {

std::shared_ptr<Mount> mountText(const std::string& name, std::istream& text)
{
    auto mount = std::make_shared<Mount>(name);
    std::ofstream file(mount->folder, std::ios::binary);
    if (text.peek() != std::istream::traits_type::eof())
        file << text.rdbuf();
    if (file.close(); !file)
        mount->temporary.failToWrite({errno, std::generic_category()});
    return mount;
}

bool restoreFileName(const Mount& mount)
{
    const std::string_view name = usualNameOf(openFile(mount.folder, nullptr)->readRest(4096));
    if (name.empty())
        return false;
    const Path aside = mount.temporary.path() / name;
    try {
        std::filesystem::rename(mount.folder, aside);
        std::filesystem::create_directory(mount.folder);
        std::filesystem::rename(aside, mount.folder / name);
    } catch (const std::filesystem::filesystem_error& error) {
        mount.temporary.failToWrite(error.code());
    }
    return true;
}

} // namespace npuscope
