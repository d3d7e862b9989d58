#include "export/output_file.h"
#include "io/folder.h"
#include "io/temporary_folder.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace npuscope::test {

TEST_CASE("no file of a capture is replaced, but an earlier export is", "[app]")
{
    Files files = torchNpuFiles(0);
    const std::string statistics = "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv";
    files[statistics] = "OP Type,Count,Total Time(us)\n";
    const Scratch job(files);
    for (const auto& [name, content] : files) {
        CHECK(runCommand({"hotspots", job.path(), "-o", job / name}).status == 3);
        CHECK(contentOf(job / name) == content);
    }
    CHECK(runCommand({"hotspots", job / "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", "-o",
                      job / statistics})
              .status == 3);
    for (const std::string name : {"h.csv", "h.csv", "h.json", "h.json", "h.txt", "h.txt"})
        CHECK(runCommand({"hotspots", job.path(), "-o", job / ("rank0_ascend_pt/" + name)}).status == 0);
}

TEST_CASE("a read-only file stays, and - is standard output", "[app]")
{
    const Scratch out(Files{{"kept.csv", "old"}});
    std::filesystem::permissions(out / "kept.csv", std::filesystem::perms::owner_read);
    CHECK(runCommand({"hotspots", demoRun("fixed"), "-o", out / "kept.csv"}).err == Holding{"read-only"});
    CHECK(contentOf(out / "kept.csv") == "old");
    CHECK(runCommand({"steps", demoRun("fixed"), "-o", "-"}).out ==
          runCommand({"steps", demoRun("fixed")}).out);
    CHECK_FALSE(std::filesystem::exists("-"));
}

TEST_CASE("a log that standard output is appended to keeps its lines", "[app]")
{
    const Scratch out(Files{{"ci.log", "earlier\n"}});
    std::fflush(stdout);
    const int original = dup(STDOUT_FILENO);
    const int log = open((out / "ci.log").c_str(), O_WRONLY | O_APPEND);
    dup2(log, STDOUT_FILENO);
    writeFile("/dev/stdout", "one\n");
    writeFile(out / "ci.log", "two\n");
    dup2(original, STDOUT_FILENO);
    close(original);
    close(log);
    CHECK(contentOf(out / "ci.log") == "earlier\none\ntwo\n");
}

TEST_CASE("an interrupt leaves no half-written file", "[app]")
{
    const Scratch out;
    const pid_t child = fork();
    if (child == 0) {
        const OutputFile file(out / "run.json");
        const bool wasStarted = listFolder(out.path()).files.size() == 1;
        removeAllTemporaryPaths();
        _exit(wasStarted ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(listFolder(out.path()).files.empty());
}

TEST_CASE("convert writes only the device that was asked for", "[app]")
{
    const Scratch folder(Files{{"ops.csv", "Device_id,Name,Start Time(us),Duration(us)\n0,a,1,2\n1,b,1,3\n"}});
    const Scratch out;
    for (const std::string name : {"one.npuscope", "one.json"}) {
        REQUIRE(runCommand({"convert", folder.path(), "--device", "1", "-o", out / name}).status == 0);
        CHECK(jsonOf({"summary", out / name})["devices"] ==
              jsonOf({"summary", folder.path(), "--device", "1"})["devices"]);
    }
    REQUIRE(runCommand({"convert", folder.path(), "--device", "1", "-o", out / "one.sqlite"}).status == 0);
    CHECK(query(out / "one.sqlite", "SELECT name FROM ops") == Lines{"b"});
}

TEST_CASE("an empty TMPDIR counts as none, and a pipe is called a pipe", "[app]")
{
    const Scratch folder;
    const std::string zip = folder.write("run.zip", archiveOf("a.zip", torchNpuFiles(0)));
    const char* const before = std::getenv("TMPDIR");
    const std::string restored = before ? before : P_tmpdir;
    setenv("TMPDIR", "", 1);
    CHECK(runCommand({"summary", zip}).status == 0);
    setenv("TMPDIR", restored.c_str(), 1);

    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    CHECK(runCommand({"summary", zip, "--with", "/dev/fd/" + std::to_string(ends[0])}).err ==
          Holding{"this is a pipe"});
    std::ranges::for_each(ends, close);
}

} // namespace npuscope::test
