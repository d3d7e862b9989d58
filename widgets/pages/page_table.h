#pragma once

#include <span>

namespace npuscope {

class Focus;
class Page;

/// One page of the window.
struct PageEntry {
    /// The spelling of `--view`. The catalogue has its title under `page.<key>`.
    const char* key;
    Page* (*make)(Focus& focus);
};

/// In the order of the tabs.
std::span<const PageEntry* const> allPages();

template <class SomePage>
Page* makePage(Focus& focus)
{
    return new SomePage(focus);
}

} // namespace npuscope
