#include "remote/remote_path.h"
#include "remote/wanted_files.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {

TEST_CASE("only what can name a server is a remote path", "[importers]")
{
    const auto parsed = [](std::string_view text) {
        const std::optional<RemotePath> place = parseRemotePath(text);
        return place ? place->destination() + " " + place->path : "local";
    };
    CHECK(parsed("npu01:/data/a b") == "npu01 /data/a b");
    CHECK(parsed("ann@corp.com@npu-01.lab:~/p") == "ann@corp.com@npu-01.lab ./p");
    CHECK(parsed("npu01:-rf") == "npu01 ./-rf");
    CHECK(parsed("npu01:") == "npu01 ./");
    CHECK(parsed("ann@[fe80::1]:/p:q") == "ann@fe80::1 /p:q");
    for (const char* text : {R"(C:\data)", "c:/data", "-oProxyCommand=x:/p", "-u@host:/p", "u@-host:/p",
                             "a b:/p", "a;b:/p", "$(x):/p", "./a:b", "/a:b", ":p", "https://host/p", "plain"})
        CHECK(parsed(text) == "local");
    CHECK(shellWord("it's $(x)") == R"('it'\''s $(x)')");
}

TEST_CASE("copying leaves out weights, and raw data that has an export", "[importers]")
{
    constexpr std::uint64_t large = 5'000'000;
    Lines wanted;
    for (const ListedFile& file :
         wantedFiles({{"/j/a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", large},
                      {"/j/a_ascend_pt/FRAMEWORK/torch.op_range", 10},
                      {"/j/a_ascend_pt/PROF_1/device_0/data/stars_soc.data.0.slice_0", 10},
                      {"/j/a_ascend_pt/PROF_1/device_0/info.json.0", 10},
                      {"/j/a_ascend_pt/PROF_1/mindstudio_profiler_output/msprof_1.json", large},
                      {"/j/b_ascend_pt/FRAMEWORK/torch.op_range", 10},
                      {"/j/b_ascend_pt/PROF_1/device_1/data/stars_soc.data.1.slice_0", large},
                      {"/j/backup.tar.gz", large},
                      {"/j/model.safetensors", large},
                      {"/j/train.log", 10}}))
        wanted.push_back(file.path);
    CHECK(wanted == Lines{"/j/a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
                          "/j/a_ascend_pt/PROF_1/device_0/info.json.0",
                          "/j/b_ascend_pt/FRAMEWORK/torch.op_range",
                          "/j/b_ascend_pt/PROF_1/device_1/data/stars_soc.data.1.slice_0", "/j/train.log"});
    CHECK(wantedFiles({{"/j/w.pt.trace.json.tar.gz", large}}).size() == 1);
    CHECK(wantedFiles({{"/j/run.tar.gz", large}, {"/j/config.json", 10}}).size() == 2);
}

TEST_CASE("a part of a capture leads to its folder, and any other folder called data does not", "[importers]")
{
    CHECK(captureAround("/j/a_ascend_pt/ASCEND_PROFILER_OUTPUT", true) == "/j/a_ascend_pt");
    CHECK(captureAround("/j/PROF_1/device_0/data", true) == "/j/PROF_1");
    CHECK(captureAround("/j/run/data/hwts.data.0.slice_0", false) == "/j/run");
    CHECK(captureAround("/j/simulator/core0.veccore0", true) != "/j/simulator/core0.veccore0");
    CHECK(captureAround("/home/ann/data", true) == "/home/ann/data");
}

} // namespace npuscope::test
