#include "discovery/unread_formats.h"

#include "text/strings.h"

namespace npuscope {

std::optional<InputError> unreadFormat(const LooseFile& file)
{
    const std::string name = nameOf(file.path);
    const std::string_view head = file.head;
    const auto unread = [&](std::string_view id) { return InputError(id, file.path); };
    if (contains(name, ".compact.task_track."))
        return unread("unread.raw-prof");
    if (head.starts_with("SQLite format 3") && nameOf(file.path.parent_path()) != "sqlite")
        return unread("unread.database");
    if (name.ends_with(".xplane.pb"))
        return unread("unread.xplane");
    if (name.ends_with(".nsys-rep") || name.ends_with(".qdrep"))
        return unread("unread.nsight");
    if (head.starts_with("PK\x03\x04"))
        return unread(name.ends_with(".xlsx") ? "unread.workbook" : "unread.archive");
    if (head.starts_with("\x28\xb5\x2f\xfd") || (head.size() > 262 && head.substr(257, 5) == "ustar"))
        return unread("unread.archive");
    return std::nullopt;
}

} // namespace npuscope
