// One libFuzzer target for each reader. NPUSCOPE_FUZZ_FILES names the files of a capture; an input is their
// contents, joined by a marker. They are opened, analysed and drawn into lanes as a user's would be.

#include "base/strings.h"
#include "discovery/find_runs.h"
#include "export/json_writers.h"
#include "questions/memory_questions.h"
#include "workspace/workspace.h"

#include <cstdlib>
#include <fstream>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace npuscope;
    constexpr std::string_view marker = "\n--8<--\n";
    static const TemporaryFolder folder({});
    static const std::vector<std::string_view> names = split(std::getenv("NPUSCOPE_FUZZ_FILES"), ':');

    std::string_view rest(reinterpret_cast<const char*>(data), size);
    for (const std::string_view name : names) {
        const Path file = folder.path() / "run" / name;
        const std::string_view content = rest.substr(0, rest.find(marker));
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << content;
        rest.remove_prefix(std::min(rest.size(), content.size() + marker.size()));
    }
    try {
        Progress progress;
        for (const RunSource& source :
             findRuns(folder.path() / "run" / (names.size() == 1 ? names.front() : ""), progress)) {
            Workspace workspace(std::size_t{1} << 30);
            const RunPtr run = workspace.readAllRanks(workspace.open(source, {}, progress)->id, progress);
            summaryAsJson(*run, run->ranks, workspace.diagnose(*run, run->ranks, progress), Translator());
            workspace.view(*run, 0, progress);
            if (!run->attachments.snapshots.empty())
                askMemory({run}, {});
        }
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
