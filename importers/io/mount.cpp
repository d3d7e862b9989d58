#include "io/mount.h"

#include "base/strings.h"
#include "io/folder.h"

#include <ranges>

namespace npuscope {

void Mounts::add(const MountPtr& mount)
{
    m_entries.push_back({mount, shown(mount->archive)});
}

void Mounts::add(const Mounts& others)
{
    m_entries.insert(m_entries.end(), others.m_entries.begin(), others.m_entries.end());
}

Mounts Mounts::holding(std::span<const Path> shownPaths) const
{
    Mounts some;
    std::ranges::copy_if(m_entries, std::back_inserter(some.m_entries), [&](const Entry& entry) {
        return std::ranges::any_of(shownPaths, [&](const Path& path) { return liesIn(path, entry.shownAs); });
    });
    return some;
}

std::vector<Path> Mounts::archives() const
{
    std::vector<Path> files;
    files.reserve(m_entries.size());
    for (const Entry& entry : m_entries)
        files.push_back(entry.mount->archive);
    return files;
}

std::vector<Problem> Mounts::problems() const
{
    std::vector<Problem> all;
    for (const Entry& entry : m_entries)
        all.insert(all.end(), entry.mount->problems.begin(), entry.mount->problems.end());
    show(all);
    return all;
}

Path Mounts::onDisk(const Path& shownPath) const
{
    // Two copies from one server may show under the same folder, and then each has its own files.
    std::optional<Path> innermost;
    for (const auto& entry : std::views::reverse(m_entries)) {
        if (!liesIn(shownPath, entry.shownAs))
            continue;
        Path real = entry.mount->folder.native() + shownPath.native().substr(entry.shownAs.native().size());
        if (std::error_code ignored; std::filesystem::exists(real, ignored))
            return real;
        innermost = innermost.value_or(real);
    }
    return innermost.value_or(shownPath);
}

Path Mounts::shown(const Path& pathOnDisk) const
{
    std::string text = pathOnDisk.string();
    show(text);
    return text;
}

void Mounts::show(std::string& text) const
{
    // A temporary folder has a random name, so nothing else is taken for one.
    for (const Entry& entry : m_entries) {
        if (const std::string folder = entry.mount->folder.string(); contains(text, folder))
            text = replaced(text, folder, entry.shownAs.string());
    }
}

void Mounts::show(Message& message) const
{
    changeTexts(message, [this](std::string& text) { show(text); });
}

void Mounts::show(std::vector<Problem>& problems) const
{
    for (Problem& problem : problems) {
        show(problem.file);
        show(problem.detail);
    }
}

void Mounts::show(CaptureFacts& capture) const
{
    show(capture.path);
    show(capture.problems);
    for (Message& note : capture.notes)
        show(note);
}

void Mounts::show(Attachments& attachments) const
{
    const auto showEach = [this]<class File>(std::vector<std::shared_ptr<const File>>& files) {
        for (std::shared_ptr<const File>& file : files) {
            if (const std::string path = shown(file->path).string(); path != file->path) {
                const auto renamed = std::make_shared<File>(*file);
                renamed->path = path;
                file = renamed;
            }
        }
    };
    showEach(attachments.logs);
    showEach(attachments.monitors);
    showEach(attachments.snapshots);
    SideFiles& side = attachments.side;
    if (side.switches)
        show(side.switches->path);
    if (side.fusion)
        show(side.fusion->path);
    show(side.hostNodesPath);
    show(attachments.problems);
    for (Message& note : attachments.notes)
        show(note);
}

} // namespace npuscope
