#include "io/folder.h"

#include "base/strings.h"

namespace npuscope {

Folder listFolder(const Path& path)
{
    Folder folder{.path = path};
    for (std::filesystem::directory_iterator entry(path, folder.error), end; !folder.error && entry != end;
         entry.increment(folder.error)) {
        std::error_code ignored;
        if (entry->is_directory(ignored))
            folder.folders.push_back(path / entry->path().filename());
        else if (entry->is_regular_file(ignored))
            folder.files.push_back(path / entry->path().filename());
        else if (!entry->exists(ignored))
            folder.dangling.push_back(path / entry->path().filename());
    }
    for (std::vector<Path>* paths : {&folder.files, &folder.folders, &folder.dangling})
        std::ranges::sort(*paths,
                          [](const Path& a, const Path& b) { return naturalLess(a.string(), b.string()); });
    return folder;
}

} // namespace npuscope
