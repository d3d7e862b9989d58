#include "io/mount.h"

#include <mutex>

namespace npuscope {
namespace {

std::mutex mountsMutex;
std::vector<std::weak_ptr<const Mount>> mounts;

} // namespace

void publish(const MountPtr& mount)
{
    const std::scoped_lock lock(mountsMutex);
    std::erase_if(mounts, [](const auto& each) { return each.expired(); });
    mounts.insert(mounts.begin(), mount);
}

Path onDisk(const Path& path)
{
    const std::scoped_lock lock(mountsMutex);
    // An archive inside another is mounted later, and so comes first.
    for (const auto& each : mounts) {
        const MountPtr mount = each.lock();
        if (const Path top = mount ? mount->archive / "" : Path();
            mount && path.native().starts_with(top.native()))
            return mount->unpacked.path() / Path(path.native().substr(top.native().size())).relative_path();
    }
    return path;
}

} // namespace npuscope
