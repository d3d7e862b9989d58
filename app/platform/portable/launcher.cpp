// The one program of the portable tarball that is linked statically. It starts npuscope with the loader,
// libraries and encoding tables beside it, and so needs nothing of the machine, not even a shell.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <vector>

int main(int argc, char** argv)
try {
    std::error_code noProc;
    std::filesystem::path self = std::filesystem::canonical("/proc/self/exe", noProc);
    if (noProc)
        self = std::filesystem::canonical(argv[0]);
    const std::filesystem::path folder = self.parent_path() / "lib";
    setenv("GCONV_PATH", (folder / "gconv").c_str(), 1);
    setenv("LOCPATH", (folder / "locale").c_str(), 1);
    // It would be built for the machine's own C library.
    unsetenv("LD_PRELOAD");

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
