#include "io/folder.h"

#include "base/strings.h"

namespace npuscope {

Folder listFolder(const Path& path)
{
    Folder folder{.path = path};
    for (std::filesystem::directory_iterator entry(path, folder.error), end; !folder.error && entry != end;
         entry.increment(folder.error)) {
        std::error_code ignored;
        // Copied, not moved: a joined path has room to spare, which adds up over a data set.
        const Path child = path / entry->path().filename();
        if (entry->is_directory(ignored))
            folder.folders.push_back(child);
        else if (entry->is_regular_file(ignored))
            folder.files.push_back(child);
        else if (!entry->exists(ignored))
            folder.dangling.push_back(child);
    }
    for (std::vector<Path>* paths : {&folder.files, &folder.folders, &folder.dangling})
        std::ranges::sort(*paths,
                          [](const Path& a, const Path& b) { return naturalLess(a.native(), b.native()); });
    return folder;
}

} // namespace npuscope
