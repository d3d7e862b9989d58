// The one program of the portable tarball that is linked statically. It starts npuscope with the loader,
// libraries, fonts and tables beside it, and so needs nothing of the machine, not even a shell.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

int main(int argc, char** argv)
try {
    std::error_code noProc;
    std::filesystem::path self = std::filesystem::canonical("/proc/self/exe", noProc);
    if (noProc)
        self = std::filesystem::canonical(argv[0]);
    const std::filesystem::path folder = self.parent_path() / "lib";
    setenv("NPUSCOPE_LAUNCHER", self.c_str(), 1);
    setenv("GCONV_PATH", (folder / "gconv").c_str(), 1);
    setenv("LOCPATH", (folder / "locale").c_str(), 1);
    setenv("FONTCONFIG_FILE", (folder / "fonts.conf").c_str(), 1);
    setenv("XKB_CONFIG_ROOT", (folder / "xkb").c_str(), 1);
    // What these name is built for the machine's own C library and Qt.
    for (const char* name : {"LD_PRELOAD", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"})
        unsetenv(name);
    // A Wayland desktop shows the window through XWayland.
    if (const char* chosen = std::getenv("QT_QPA_PLATFORM");
        chosen ? std::string_view(chosen).starts_with("wayland") : std::getenv("DISPLAY") != nullptr)
        setenv("QT_QPA_PLATFORM", "xcb", 1);

    std::vector<std::string> words{folder / "loader", "--inhibit-cache", "--library-path", folder,
                                   folder / "npuscope"};
    words.insert(words.end(), argv + 1, argv + argc);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index)
        arguments[index] = words[index].data();
    execv(arguments.front(), arguments.data());
    std::perror(arguments.front());
    return 3;
} catch (const std::exception& error) {
    std::fprintf(stderr, "npuscope: %s\n", error.what());
    return 3;
}
