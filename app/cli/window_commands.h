#pragma once

#include "cli/console.h"

#include <functional>
#include <string>
#include <vector>

namespace npuscope {

struct ScreenshotRequest {
    std::vector<std::string> paths;
    std::string view;
    std::string output;
    int width = 1440;
    int height = 900;
    bool dark = false;
};

/// The commands that need Qt; empty in a build without it.
struct WindowCommands {
    /// Unless `languageGiven`, the language last chosen in the window wins over `language`.
    std::function<Exit(const std::vector<std::string>& paths, Language language, bool languageGiven)> show;
    /// Throws as the other commands do.
    std::function<void(const ScreenshotRequest&, const Console&)> screenshot;
    /// The keys of its pages.
    std::vector<std::string> pages;
    /// It is set where another program has the window, and so knows the pages. It returns only if that one
    /// cannot be started.
    std::function<void()> tryToHandOver{};
};

} // namespace npuscope
