#include "support/catch.h"
#include "support/files.h"
#include "support/property.h"
#include "support/raw_prof.h"

namespace npuscope::test {
namespace {

enum QueuedKind : std::uint8_t { OnCore = 0, Waiting = 3, Fused = 52, Wrap = 98 };

const std::string starsFile = "P/device_0/data/stars_soc.data.0.slice_0";

std::string hostFile(const std::string& stream)
{
    return "P/host/data/aging." + stream + ".slice_0";
}

/// With clocks and words, and no tasks. A tick of the host is 1 ns.
Files emptyProf()
{
    Files files = rawProfFiles();
    std::erase_if(files, [](const auto& file) {
        return file.first.find("aging.") == 12 || contains(file.first, "device_0/data");
    });
    files["P/host/data/unaging.additional.hash_dic.slice_0"] =
        "1:first\n2:second\n3:Mul\n4:Add\n5:graph\n6:hcom_allReduce_\n7:RING\n";
    files["P/host/data/unaging.additional.type_info_dic.slice_0"] +=
        "5000_98:FLIP_TASK\n5500_1:master\n5500_2:slave\n";
    files["P/host/info.json"] = R"({"CPU":[{"Frequency":"1000"}]})";
    files["P/host/host_start.log"] = "clock_monotonic_raw: 700\ncntvct: 1\n";
    files["P/host/start_info"] = files["P/device_0/start_info.0"];
    files[hostFile("compact.task_track")] = queued(1, 99, Waiting);
    return files;
}

std::string hostCall(unsigned level, unsigned type, std::uint64_t from, std::uint64_t to,
                     std::uint64_t name = 0)
{
    return hostRecord(40, from).put(2, 2, level).put(4, 4, type).put(24, 8, to).put(32, 8, name).text;
}

std::string launchCall(std::uint64_t from, std::uint64_t to, std::uint64_t name)
{
    return hostCall(10'000, 9, from, to, name);
}

std::string nodeRecord(std::uint64_t time, std::uint64_t name, unsigned unit, std::uint64_t type)
{
    return hostRecord(64, time).put(24, 8, name).put(32, 4, unit).put(36, 8, type).text;
}

std::string taskRun(unsigned task, std::uint64_t from, std::uint64_t to)
{
    return starsRecord(0, 5, task, from) + starsRecord(1, 5, task, to);
}

std::string subTaskRun(unsigned task, unsigned id, unsigned kind, std::uint64_t from, std::uint64_t to)
{
    std::string pair = starsRecord(34, 5, task, from) + starsRecord(35, 5, task, to);
    for (const std::size_t at : {0, 64}) {
        pair[at + 16] = static_cast<char>(kind);
        pair[at + 18] = static_cast<char>(id);
    }
    return pair;
}

std::string framed(unsigned tag, const std::string& body)
{
    return Bytes(6).put(0, 2, tag).put(2, 4, body.size()).text + body;
}

/// On thread 9. `fixedBytes` and `nameTag` tell the three layouts apart.
std::string frameworkRange(std::uint64_t from, std::uint64_t to, const std::string& name,
                           std::size_t fixedBytes = 58, unsigned nameTag = 2)
{
    return framed(
        1, Bytes(fixedBytes).put(0, 8, from).put(8, 8, to).put(16, 8, ~std::uint64_t{0}).put(32, 8, 9).text +
               framed(nameTag, name) + framed(nameTag + 1, "float") + framed(nameTag + 2, "8,3"));
}

std::string queueMark(std::uint64_t time, unsigned kind, unsigned thread)
{
    return framed(1, Bytes(40).put(0, 8, time).put(8, 8, kind).put(16, 8, 4242).put(24, 8, thread).text +
                         framed(1, "aclnnMul"));
}

std::string memoryRecord(std::uint64_t time, std::uint64_t allocated, unsigned pool)
{
    return framed(1, Bytes(77)
                         .put(0, 8, time)
                         .put(8, 8, time)
                         .put(16, 8, 512)
                         .put(24, 8, allocated)
                         .put(56, 1, 20)
                         .put(58, 1, pool)
                         .put(61, 8, 9)
                         .text);
}

/// One step, whose `aten::mul` on thread 9 has thread 77 launch a kernel.
Files crashedJob(std::size_t fixedBytes = 58, unsigned nameTag = 2)
{
    Files files = emptyProf();
    files[hostFile("api_event.data")] = launchCall(310, 320, 1);
    files[hostFile("compact.task_track")] = queued(315, 1, OnCore);
    files[starsFile] = taskRun(1, 1020, 1030);
    files["profiler_info_3.json"] = R"({"rank_id":3,"start_info":{"syscnt_enable":true}})";
    files["FRAMEWORK/torch.op_range"] = frameworkRange(10, 2010, "ProfilerStep#7", fixedBytes, nameTag) +
                                        frameworkRange(100, 200, "aten::mul", fixedBytes, nameTag);
    files["FRAMEWORK/torch.op_mark"] =
        queueMark(120, 0, 9) + queueMark(130, 1, 9) + queueMark(300, 2, 77) + queueMark(330, 3, 77);
    files["FRAMEWORK/torch.memory_usage"] = memoryRecord(110, 4096, 0) + memoryRecord(115, 99'999, 1);
    return files;
}

} // namespace

TEST_CASE("raw PROF: each sub-task of a fused graph is the op that lists its id", "[importers]")
{
    const auto lists = [](std::uint64_t name, unsigned id) {
        return hostRecord(256, 12).put(24, 8, name).put(32, 4, 1).put(36, 4, id).text;
    };
    Files files = emptyProf();
    files[hostFile("api_event.data")] = launchCall(10, 20, 5);
    files[hostFile("compact.task_track")] = queued(15, 1, Fused);
    files[hostFile("additional.context_id_info")] = lists(2, 1) + lists(1, 0) + lists(5, 1);
    files[starsFile] = starsRecord(0, 5, 1, 1010) + subTaskRun(1, 0, 0, 1011, 1013) +
                       subTaskRun(1, 1, 1, 1014, 1019) + subTaskRun(1, 2, 3, 1019, 1020) +
                       starsRecord(1, 5, 1, 1021);
    SECTION("with nodes")
    {
        files[hostFile("compact.node_basic_info")] =
            nodeRecord(11, 5, 6, 5) + nodeRecord(12, 1, 0, 3) + nodeRecord(13, 2, 2, 4);
        files[hostFile("additional.tensor_info")] = hostRecord(256, 13)
                                                        .put(24, 8, 2)
                                                        .put(32, 4, 1)
                                                        .put(40, 4, 0x0302)
                                                        .put(44, 4, 35)
                                                        .put(48, 4, 8)
                                                        .text;
        const WholeRun run = openFiles(files);
        CHECK(opLines(run) == Lines{"Mul ai_core 0+40", "Add ai_vector 60+100"});
        const DeviceRef device = run.devices().at(0);
        CHECK(device->ops.inputs[0] == TensorList{});
        CHECK(device.text(device->ops.inputs[1].types) == "float8_e5m2");
        CHECK(device.text(device->ops.inputs[1].formats) == "ND");
        CHECK_FALSE(device.capture->omitsOps);
    }
    SECTION("at the lowest level")
    {
        files[hostFile("additional.context_id_info")] = lists(2, 1) + lists(1, 0);
        CHECK(opLines(openFiles(files)) == Lines{"first ai_core 0+40", "second ai_vector 60+100"});
    }
}

TEST_CASE("raw PROF: a collective lasts as long as the pieces on its main stream, once for each replay",
          "[importers]")
{
    Files files = emptyProf();
    files[hostFile("api_event.data")] = launchCall(10, 50, 6) + hostCall(5500, 1, 11, 14) +
                                        hostCall(5500, 1, 21, 24) + hostCall(5500, 2, 31, 34);
    files[hostFile("compact.task_track")] =
        queued(12, 1, Waiting) + queued(22, 2, OnCore, 1) + queued(32, 3, Waiting);
    files[hostFile("compact.hccl_op_info")] =
        hostRecord(64, 40).put(25, 1, 3).put(26, 8, 7).put(34, 8, 1000).put(42, 8, 987'654'042).text;
    files[starsFile] = taskRun(1, 1010, 1012) + taskRun(2, 1015, 1020) + taskRun(3, 1005, 1090) +
                       taskRun(1, 1110, 1112) + taskRun(2, 1120, 1130);
    const WholeRun run = openFiles(files);
    CHECK(opLines(run) ==
          Lines{"hcom_allReduce_ communication 0+200", "hcom_allReduce_ communication 2000+400"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device.text(device->ops.name[1]) == "hcom_allReduce__042_0_2");
    CHECK(device->collectives.at(0).bytes == 2000);
}

TEST_CASE("raw PROF: a task after a wrap keeps its name though the device lost its namesake", "[importers]")
{
    Files files = emptyProf();
    // The second task got its id before the mark got its own.
    files[hostFile("compact.task_track")] =
        queued(10, 0, OnCore, 1) + queued(15, 65'535, Waiting) + queued(20, 0, OnCore, 2) + queued(30, 1, Wrap);
    files[starsFile] = taskRun(65'535, 1001, 1002) + taskRun(0, 1010, 1020);
    files["P/device_0/data/ts_track.data.0.slice_0"] =
        Bytes(40).put(0, 1, 1).put(1, 1, 14).put(2, 2, 40).put(8, 8, 1030).put(16, 2, 5).put(22, 2, 1).text;
    CHECK(opLines(openFiles(files)) == Lines{"second ai_core 0+200"});
}

TEST_CASE("raw PROF: a captured graph is described by records of any length", "[importers]")
{
    Files files = emptyProf();
    files[hostFile("compact.task_track")] = queued(10, 1, OnCore);
    files[starsFile] = taskRun(1, 1010, 1020) + taskRun(1, 1030, 1035);
    files[hostFile("variable.capture_op_info")] = hostRecord(132, 5)
                                                      .put(12, 4, 108)
                                                      .put(32, 4, 5)
                                                      .put(36, 4, 1)
                                                      .put(40, 4, 2)
                                                      .put(48, 8, 1)
                                                      .put(56, 8, 4)
                                                      .put(84, 4, 1)
                                                      .put(100, 4, 16)
                                                      .text;
    const WholeRun run = openFiles(files);
    CHECK(opLines(run) == Lines{"Add ai_vector 0+200", "Add ai_vector 400+100"});
    CHECK(run.devices().at(0).text(run.devices().at(0)->ops.shapes(1)) == "16");
}

TEST_CASE("raw PROF: the 950 logs short records with wide ids and no stream", "[importers]")
{
    const auto logged = [](unsigned kind, std::uint64_t tick) {
        return starsRecord(kind, 2, 1, tick).substr(0, 32);
    };
    Files files = emptyProf();
    files["P/device_0/info.json.0"] = R"({"platform_version":"15","DeviceInfo":[{"hwts_frequency":"50"}]})";
    files[hostFile("compact.task_track")] =
        hostRecord(64, 10).put(26, 2, 8).put(28, 4, 0x1'0002).put(40, 8, 1).text;
    files[starsFile] = logged(0, 1010) + logged(22, 1011) + logged(23, 1012) + logged(1, 1020);
    const WholeRun run = openFiles(files);
    CHECK(opLines(run) == Lines{"first ai_core 0+200"});
    CHECK(run.devices().at(0).text(run.devices().at(0)->ops.stream[0]) == "Stream 8");
}

TEST_CASE("raw PROF: the frequency starts from its last change before the capture", "[importers]")
{
    Files files = rawProfFiles();
    files["P/device_0/data/lpmInfoConv.data.0.slice_0"] =
        Bytes(888)
            .put(0, 4, 3)
            .put(8, 8, 10)
            .put(16, 4, 1000)
            .put(24, 8, 900)
            .put(32, 4, 1650)
            .put(40, 8, 1050)
            .put(48, 4, 800)
            .text +
        Bytes(888).put(0, 4, 1).put(4, 4, 1).put(8, 8, 1060).put(16, 4, 5).text;
    files["P/device_0/data/npu_mem.app.0.slice_0"] =
        Bytes(32).put(0, 4, 2).put(24, 8, 4096).text +
        Bytes(32).put(0, 4, 3).put(4, 4, 1).put(24, 8, 99'999).text;
    const WholeRun run = openFiles(files);
    const Counter& frequency = run.whole.front()->counters.at(0);
    CHECK(frequency.value == std::vector{1650.0, 800.0});
    CHECK(frequency.time == std::vector<Nanos>{9'000'500, 9'001'500});
    CHECK(run.devices().at(0)->memory.process.time == std::vector<Nanos>{9'002'500});
    CHECK(run.devices().at(0)->memory.peakBytes == 4096);
}

TEST_CASE("a torch_npu job that was never exported has its steps, calls and memory, in every layout",
          "[importers]")
{
    for (const auto& [fixedBytes, nameTag] : {std::pair(58, 2), {58, 3}, {57, 3}}) {
        const WholeRun run = openFiles(crashedJob(fixedBytes, nameTag));
        const DeviceRef device = run.devices().at(0);
        CHECK(device->rank == 3);
        CHECK(device->steps.at(0).number == 7);
        CHECK(device.capture->hostSteps.at(0).range() == TimeRange{9'000'509, 9'002'509});
        CHECK(device.text(device->ops.frameworkOp[0]) == "aten::mul");
        CHECK(device.text(device->ops.frameworkShapes[0]) == "8,3");
        CHECK(device.capture->tracks.at(device->ops.runtimeCall[0].track).process == "CANN");
        CHECK(device->memory.peakBytes == 4096);
        CHECK(problemLines(run).empty());
    }
}

TEST_CASE("the framework's files open with no PROF folder, by their own clock", "[importers]")
{
    Files files = crashedJob();
    std::erase_if(files, [](const auto& file) { return file.first.starts_with("P/"); });
    files["profiler_info_3.json"] =
        R"({"start_info":{"syscnt_enable":true,"freq":100,"start_cnt":0,"start_monotonic":50},"end_info":{"collectionTimeEnd":7000,"MonotonicTimeEnd":2000}})";
    CHECK(openFiles(files).whole.front()->hostSteps.at(0).range() == TimeRange{5150, 25'150});
}

TEST_CASE("framed records cut at any byte keep all that is whole", "[importers]")
{
    const std::string step = frameworkRange(10, 2010, "ProfilerStep#7");
    CHECK(holdsInFewCases(40, [&] {
        Files files = crashedJob();
        std::string& ranges = files["FRAMEWORK/torch.op_range"] = step + step + step;
        ranges.resize(anyBetween<std::size_t>(1, ranges.size()));
        const WholeRun run = openFiles(files);
        RC_ASSERT(run.whole.front()->hostSteps.size() == ranges.size() / step.size());
        RC_ASSERT(run.complete() == (ranges.size() % step.size() == 0));
    }));
}

} // namespace npuscope::test
