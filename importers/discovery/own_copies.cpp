#include "discovery/own_copies.h"

#include "base/masking.h"
#include "base/strings.h"
#include "saved/own_files.h"

#include <map>
#include <set>

namespace npuscope {

std::vector<Path> dropOwnCopies(std::vector<CaptureSource>& sources)
{
    std::set<Path> ownFiles;
    // For each folder, the names of the profilers' captures in or below it, as a saved run spells them.
    std::map<Path, std::set<std::string>> namesBelow;
    std::vector<Path> originals;
    for (const CaptureSource& source : sources) {
        if (source.digestOrigin)
            continue;
        if (source.family == "saved" || (source.family == "trace" && isConvertedTrace(source.path)))
            ownFiles.insert(source.path);
        else
            originals.push_back(source.path);
    }
    if (ownFiles.empty())
        return {};
    for (const Path& original : originals) {
        const std::string name = masked(nameOf(original));
        // Loose files are one capture whose path is their folder.
        namesBelow[original].insert(name);
        for (Path folder = original; folder.has_relative_path();) {
            folder = folder.parent_path();
            namesBelow[folder].insert(name);
        }
    }

    std::vector<Path> copies;
    for (const Path& file : ownFiles) {
        const auto names = namesBelow.find(file.parent_path());
        if (names == namesBelow.end())
            continue;
        const auto isHere = [&](const std::string& origin) {
            return names->second.contains(masked(fileNameIn(origin)));
        };
        // A converted trace does not say where it came from.
        if (isConvertedTrace(file) || std::ranges::any_of(originsOfSavedFile(file), isHere))
            copies.push_back(file);
    }
    std::erase_if(sources,
                  [&](const CaptureSource& source) { return std::ranges::binary_search(copies, source.path); });
    return copies;
}

} // namespace npuscope
