#pragma once

#include <span>

namespace npuscope {

class Focus;
class Page;
struct DeviceView;
struct Run;

/// One page of the window.
struct PageEntry {
    /// The spelling of `--view`. The catalogue has its title under `page.<key>`.
    const char* key;
    Page* (*make)(Focus& focus);
    /// Its tab is dimmed while this is false. Null for a page that always has something.
    bool (*hasContent)(const Run& run, const DeviceView& view) = nullptr;
};

/// In the order of the tabs.
std::span<const PageEntry* const> allPages();

template <class SomePage>
Page* makePage(Focus& focus)
{
    return new SomePage(focus);
}

} // namespace npuscope
