#include "support/files.h"

#include "demo/demo.h"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <fstream>
#include <random>
#include <sstream>

namespace npuscope::test {

Scratch::Scratch(const Files& files)
    : m_path(std::filesystem::canonical(std::filesystem::temp_directory_path()) /
             fmt::format("npuscope-test-{:08x}", std::random_device()()))
{
    std::filesystem::create_directories(m_path);
    for (const auto& [name, content] : files)
        write(name, content);
}

Scratch::~Scratch()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const
{
    std::filesystem::create_directories((m_path / name).parent_path());
    std::ofstream(m_path / name, std::ios::binary) << content;
    return *this / name;
}

std::string contentOf(const Path& file)
{
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

std::string gzipped(std::string text)
{
    std::string packed(text.size() * 2 + 1024, '\0');
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_init(stream.get());
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = 1;
    stream->next_in = reinterpret_cast<std::uint8_t*>(text.data());
    stream->avail_in = static_cast<std::uint32_t>(text.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream->avail_out = static_cast<std::uint32_t>(packed.size());
    isal_deflate(stream.get());
    packed.resize(stream->total_out);
    return packed;
}

Run openRun(const Path& path)
{
    Progress progress;
    const std::vector<RunSource> runs = findRuns(path, progress);
    if (runs.size() != 1)
        throw std::logic_error(fmt::format("{} runs in {}", runs.size(), path.string()));
    return readRun(runs.front(), progress);
}

Run openFiles(const Files& files)
{
    return openRun(Scratch(files).path());
}

std::string refusalOf(const Path& path)
{
    try {
        openRun(path);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

std::vector<std::string> opLines(const Run& run)
{
    Lines lines;
    const std::vector<DeviceRef> devices = run.devices();
    for (Row row = 0; !devices.empty() && row < devices.front()->ops.size(); ++row) {
        const OpTable& ops = devices.front()->ops;
        lines.push_back(fmt::format("{} {} {}+{}", devices.front().text(ops.type[row]), keyOf(ops.unit[row]),
                                    ops.isTimed(row) ? std::to_string(ops.start[row] - ops.start[0]) : "?",
                                    ops.duration[row]));
    }
    return lines;
}

std::vector<std::string> problemLines(const Run& run)
{
    Lines lines;
    for (const Problem& problem : run.problems())
        lines.push_back(fmt::format("{}×{}", keyOf(problem.kind), problem.count));
    return lines;
}

CommandResult runCommand(std::vector<std::string> arguments, const WindowCommands& window)
{
    std::ostringstream out;
    std::ostringstream err;
    const Exit status = runCommandLine(std::move(arguments), {out, err}, window);
    return {static_cast<int>(status), out.str(), err.str()};
}

std::string demoRun(const std::string& name)
{
    static const Scratch folder;
    if (!std::filesystem::exists(folder / name))
        writeDemo(folder.path());
    return folder / name;
}

} // namespace npuscope::test
