#include "io/folder.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

namespace npuscope::test {

TEST_CASE("Chinese, spaced and long paths are read and written as any other", "[app]")
{
    const Scratch plain(torchNpuJob(2));
    const nlohmann::json devices = jsonOf({"summary", plain.path()})["devices"];
    // Windows has a traditional limit of 260 characters.
    const std::string longName(120, 'n');
    const std::string place = GENERATE_COPY(as<std::string>(), "性能 数据/第一次", "My Profiles/run (1) & 100%",
                                            longName + '/' + longName + '/' + longName);
    CAPTURE(place);
    const Scratch folder;
    const std::string job = place + "/job/";
    for (const auto& [name, content] : torchNpuJob(2))
        folder.write(job + name, content);
    folder.write(place + "/压缩 包.zip", archiveOf("a.zip", torchNpuJob(2)));
    CHECK(jsonOf({"summary", folder / job})["devices"] == devices);
    CHECK(jsonOf({"summary", folder / (place + "/压缩 包.zip")})["devices"] == devices);

    const auto write = [&](const std::string& command, const std::string& name) {
        const std::string file = folder / (place + '/' + name);
        CHECK(runCommand({command, folder / job, "-o", file}).err.empty());
        return file;
    };
    CHECK(jsonOf({"summary", write("convert", "保存 的.npuscope")})["devices"] == devices);
    CHECK(contentOf(write("convert", "数据 库.sqlite")).starts_with("SQLite format 3"));
    CHECK(contentOf(write("hotspots", "热点 表.xlsx")).starts_with("PK"));
    CHECK(contentOf(write("hotspots", "热点 表.csv")) ==
          "\xef\xbb\xbf" + runCommand({"hotspots", plain.path(), "--format", "csv"}).out);
}

TEST_CASE("an archive with long names inside leaves nothing behind", "[app]")
{
    const std::string longFolders = std::string(120, 'n') + '/' + std::string(120, 'm') + '/';
    Files deep;
    for (const auto& [name, content] : torchNpuFiles(0))
        deep[longFolders + name] = content;
    const Scratch folder;
    const std::string zip = folder.write("deep.zip", archiveOf("a.zip", deep));
    const Path unpacked = findOnlyRun(zip).mounts.onDisk(zip).parent_path();
    CHECK_FALSE(std::filesystem::exists(unpacked));
    CHECK(opLines(openRun(zip)) == opLines(openFiles(torchNpuFiles(0))));
}

} // namespace npuscope::test
