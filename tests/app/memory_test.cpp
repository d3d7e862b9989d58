#include "support/catch.h"
#include "support/json.h"
#include "support/property.h"
#include "support/snapshots.h"

namespace npuscope::test {

namespace {

std::int64_t sumOfRows(const nlohmann::json& answer, const char* key)
{
    std::int64_t sum = 0;
    for (const nlohmann::json& row : answer["rows"])
        sum += row[key].get<std::int64_t>();
    return sum;
}

bool findsGrowth(const std::string& path)
{
    return std::ranges::any_of(jsonOf({"diagnose", path})["findings"],
                               [](const nlohmann::json& finding) { return finding["id"] == "memory-growth"; });
}

struct RandomHistory {
    std::string file;
    /// The peak since the history began, which the writer counted for itself.
    std::int64_t peak = 0;
};

RandomHistory anyHistory()
{
    SnapshotWriter writer;
    std::vector<std::pair<std::int64_t, std::int64_t>> held;
    std::int64_t bytes = 0;
    std::int64_t peak = 0;
    const int start = anyBetween(0, 20);
    for (int event = 0; event < 60; ++event) {
        if (event == start) {
            writer.forgetHistory();
            peak = bytes;
        }
        if (held.empty() || anyBetween(0, 9) < 6) {
            const auto size = anyBetween<std::int64_t>(1, 1 << 24);
            held.emplace_back(writer.allocate(size, anyBetween(1, 6)), size);
            bytes += size;
        } else {
            const auto block = held.begin() + anyBetween<std::ptrdiff_t>(0, std::ssize(held) - 1);
            writer.release(block->first);
            bytes -= block->second;
            held.erase(block);
        }
        peak = std::max(peak, bytes);
    }
    return {writer.bytes(), peak};
}

/// A Kineto trace of five steps. In each, aten::mm holds 64 MiB for a while, and aten::clone keeps `keptBytes`.
std::string traceOfMemorySteps(std::int64_t keptBytes)
{
    nlohmann::json events;
    std::int64_t total = 1 << 30;
    const auto call = [&](const std::string& category, const std::string& name, int start, int length) {
        events.push_back({{"ph", "X"},
                          {"cat", category},
                          {"name", name},
                          {"pid", 9},
                          {"tid", 9},
                          {"ts", start},
                          {"dur", length}});
    };
    const auto change = [&](int time, std::int64_t address, std::int64_t bytes) {
        total += bytes;
        events.push_back({{"ph", "i"},
                          {"cat", "cpu_instant_event"},
                          {"name", "[memory]"},
                          {"pid", 9},
                          {"tid", 9},
                          {"ts", time},
                          {"args",
                           {{"Device Type", 1},
                            {"Device Id", 0},
                            {"Addr", address},
                            {"Bytes", bytes},
                            {"Total Allocated", total},
                            {"Total Reserved", 2'000'000'000}}}});
    };
    for (int step = 1; step <= 5; ++step) {
        const int start = step * 10'000;
        call("user_annotation", "ProfilerStep#" + std::to_string(step), start, 10'000);
        call("cpu_op", "aten::mm", start + 100, 200);
        call("cpu_op", "aten::empty", start + 110, 20);
        change(start + 120, 4096, 64 << 20);
        call("cpu_op", "aten::clone", start + 1000, 200);
        if (keptBytes > 0)
            change(start + 1100, std::int64_t{step} << 32, keptBytes);
        change(start + 5000, 4096, -(64 << 20));
        events.push_back({{"ph", "X"},
                          {"cat", "kernel"},
                          {"name", "gemm"},
                          {"pid", 0},
                          {"tid", 7},
                          {"ts", start + 300},
                          {"dur", 9000},
                          {"args", {{"device", 0}, {"stream", 7}}}});
    }
    return nlohmann::json{{"schemaVersion", 1}, {"traceEvents", events}}.dump();
}

} // namespace

TEST_CASE("the owners add up to the peak, and their differences to that of two peaks", "[app][bulk]")
{
    CHECK(holdsInFewCases(40, [] {
        const Scratch scratch;
        const RandomHistory base = anyHistory();
        const RandomHistory other = anyHistory();
        const std::string basePath = scratch.write("a/snapshot.pkl", base.file);
        const std::string otherPath = scratch.write("b/snapshot.pickle.gz", gzipped(other.file));
        for (const char* by : {"line", "phase", "allocation"}) {
            const nlohmann::json answer = jsonOf({"memory", basePath, "--by", by});
            const auto older = answer["before_capture_bytes"].get<std::int64_t>();
            RC_ASSERT(answer["peak_bytes"].get<std::int64_t>() == base.peak);
            RC_ASSERT(older >= 0);
            RC_ASSERT(sumOfRows(answer, "bytes") + older == base.peak);
        }
        const nlohmann::json difference = jsonOf({"memory", basePath, otherPath});
        RC_ASSERT(sumOfRows(difference, "delta_bytes") == other.peak - base.peak);
        RC_ASSERT(sumOfRows(difference, "new_bytes") == other.peak);
    }));
}

TEST_CASE("a planted leak is named, and a steady job has no growth", "[app]")
{
    CHECK(holdsInFewCases(30, [] {
        const int steps = anyBetween(4, 9);
        const int lines = anyBetween(2, 6);
        const int leaking = anyBetween(0, lines);
        const auto size = anyBetween<std::int64_t>(2 << 20, 8 << 20);
        SnapshotWriter writer;
        // An optimizer's state is made once, and a result is kept until the next step replaces it.
        writer.allocate(3 * size, 50);
        std::int64_t result = writer.allocate(size, 60);
        for (int step = 0; step < steps; ++step) {
            std::vector<std::int64_t> held;
            for (int line = 1; line <= lines; ++line) {
                const std::int64_t block = writer.allocate(size, line);
                if (line != leaking)
                    held.push_back(block);
            }
            writer.release(std::exchange(result, writer.allocate(size, 60)));
            for (const std::int64_t block : held)
                writer.release(block);
        }
        const Scratch scratch({{"snapshot.pkl", writer.bytes()}});
        nlohmann::json expected = nlohmann::json::array();
        if (leaking > 0)
            expected.push_back({{"name", "model.py(" + std::to_string(leaking) + "): run"},
                                {"bytes", steps * size},
                                {"count", steps}});
        RC_ASSERT(jsonOf({"memory", scratch.path()})["growing"].dump() == expected.dump());
        RC_ASSERT(findsGrowth(scratch.path()) == (leaking > 0));
    }));
}

TEST_CASE("a profile names the op that keeps growing, and the op around a bare allocation", "[app]")
{
    const Scratch scratch(
        {{"steady.json", traceOfMemorySteps(0)}, {"rising.json", traceOfMemorySteps(32 << 20)}});
    const nlohmann::json steady = jsonOf({"memory", scratch / "steady.json"});
    CHECK(steady["rows"][0]["name"] == "aten::mm");
    CHECK(steady["before_capture_bytes"] == 1 << 30);
    CHECK_FALSE(findsGrowth(scratch / "steady.json"));

    const nlohmann::json rising = jsonOf({"memory", scratch / "rising.json"});
    CHECK(rising["growing"][0]["name"] == "aten::clone");
    CHECK(rising["growth_per_step_bytes"] == 32 << 20);
    CHECK(findsGrowth(scratch / "rising.json"));

    const nlohmann::json difference = jsonOf({"memory", scratch / "steady.json", scratch / "rising.json"});
    CHECK(difference["rows"][0]["name"] == "aten::clone");
    CHECK(difference["rows"][0]["delta_bytes"] == 160 << 20);
    CHECK(runCommand({"query", scratch / "rising.json",
                      "SELECT owner, sum(bytes) AS bytes FROM allocations WHERE in_peak GROUP BY 1 ORDER BY 2",
                      "--format", "csv"})
              .out.find("aten::clone,167772160") != std::string::npos);
}

TEST_CASE("requested memory is never compared with allocated", "[app]")
{
    const Scratch scratch({{"a/trace.json", traceOfMemorySteps(0)}, {"b/snapshot.pkl", snapshotOfSteps(0)}});
    const CommandResult result = runCommand({"memory", scratch / "a", scratch / "b"});
    CHECK(result.status != 0);
    CHECK(result.err == Holding{"measure memory in different ways"});
}

TEST_CASE("peaks in different phases get a warning", "[app]")
{
    SnapshotWriter inOptimizer;
    inOptimizer.release(inOptimizer.allocate(9 << 20, 30, optimizerFile));
    const Scratch scratch({{"a/snapshot.pkl", inOptimizer.bytes()}, {"b/snapshot.pkl", snapshotOfSteps(0)}});
    CHECK(runCommand({"memory", scratch / "a", scratch / "b"}).out == Holding{"different phases"});
    CHECK_FALSE(jsonOf({"memory", scratch / "b", scratch / "b"}).contains("warnings"));
}

TEST_CASE("a snapshot from a failed allocation says what was asked for, what was free and who held the rest",
          "[app]")
{
    SnapshotWriter writer;
    writer.allocate(900 << 20, 7);
    writer.fail(512 << 20, 100 << 20, 8);
    const Scratch scratch({{"oom_snapshot_1_2.pickle", writer.bytes()}});
    const std::string text = runCommand({"diagnose", scratch.path()}).out;
    CHECK(text == Holding{"model.py(8): run asked for 512 MiB, and the device had 100 MiB free."});
    CHECK(text == Holding{"model.py(7): run (900 MiB)"});
}

TEST_CASE("a snapshot attaches to a run, and is kept in saved runs and in SQL", "[app]")
{
    const Scratch scratch(
        {{"run/trace.json", traceOfMemorySteps(0)}, {"snapshot.pkl", snapshotOfSteps(4 << 20)}});
    for (const char* file : {"run.npuscope", "run.sqlite"})
        REQUIRE(
            runCommand({"convert", scratch / "run", "--with", scratch / "snapshot.pkl", "-o", scratch / file})
                .status == 0);
    CHECK(jsonOf({"memory", scratch / "run.npuscope", "--by", "line"}) ==
          jsonOf({"memory", scratch / "snapshot.pkl"}));
    CHECK(jsonOf({"memory", scratch / "run.npuscope"}) == jsonOf({"memory", scratch / "run"}));
    CHECK(query(scratch / "run.sqlite",
                "SELECT line, sum(bytes) FROM snapshot_blocks WHERE in_peak GROUP BY 1") ==
          Lines{"model.py(11): run|25165824", "model.py(20): run|8388608"});
}

TEST_CASE("building a model, or one forward pass, is no growth", "[app]")
{
    SnapshotWriter building;
    SnapshotWriter onePass;
    for (int layer = 0; layer < 30; ++layer) {
        building.allocate(4 << 20, 5);
        onePass.allocate(4 << 20, 7, forwardFile);
        onePass.release(onePass.allocate(1 << 20, 8, forwardFile));
    }
    const Scratch scratch({{"building.pkl", building.bytes()}, {"pass.pkl", onePass.bytes()}});
    CHECK_FALSE(findsGrowth(scratch / "building.pkl"));
    CHECK_FALSE(findsGrowth(scratch / "pass.pkl"));
    CHECK_FALSE(runCommand({"diagnose", scratch / "building.pkl"}).out == Holding{"smaller batch"});
}

TEST_CASE("the optimizer's state is no buffer, and activations count though the job died holding them", "[app]")
{
    SnapshotWriter writer;
    std::optional<std::int64_t> state;
    for (int step = 0; step < 2; ++step) {
        writer.release(writer.allocate(1 << 20, 7, forwardFile));
        state = state ? *state : writer.allocate(200 << 20, 9, optimizerFile);
        writer.release(writer.allocate(100 << 20, 9, optimizerFile));
    }
    SnapshotWriter dying = writer;
    writer.release(*state);
    dying.allocate(600 << 20, 7, forwardFile);
    dying.fail(1 << 30, 0, 7);
    const Scratch scratch({{"whole.pkl", writer.bytes()}, {"dying.pkl", dying.bytes()}});
    CHECK(runCommand({"memory", scratch / "whole.pkl"}).out == Holding{"100 MiB (33 %) is buffers"});
    CHECK(runCommand({"memory", scratch / "dying.pkl"}).out == Holding{"600 MiB (75 %) is activations"});
}

TEST_CASE("what was not recorded is not called a peak, or older", "[app]")
{
    SnapshotWriter writer;
    writer.allocate(4 << 20, 5);
    writer.forgetHistory();
    const Scratch scratch({{"last.pkl", writer.bytes()},
                           {"run/trace.json", traceOfMemorySteps(0)},
                           {"run/snapshot.pkl", snapshotOfSteps(0)}});
    CHECK(runCommand({"memory", scratch / "last.pkl"}).out == Holding{"the peak is not known"});
    CHECK(runCommand({"memory", scratch / "run"}).out == Holding{"Shown: Profile."});
    REQUIRE(runCommand({"convert", scratch / "run/trace.json", "-o", scratch / "converted.json"}).status == 0);
    CHECK(runCommand({"memory", scratch / "converted.json"}).out == Holding{"(owner not recorded)"});
}

TEST_CASE("a pickle that names code is refused at that byte, and a cut one says that it is cut", "[app]")
{
    const Scratch scratch;
    for (const char instruction : std::string("cRibo\x81\x92\x93\x82PQ")) {
        const std::string file =
            scratch.write("code.pkl", std::string("\x80\x04}") + instruction + "math\nsqrt\n.");
        CHECK(refusalOf(file) == Holding{"is not plain data: at byte 3"});
    }
    const std::string whole = snapshotOfSteps(0);
    for (std::size_t size = 40; size < whole.size(); size += 97)
        CHECK(refusalOf(scratch.write("cut.pkl", whole.substr(0, size))) == Holding{"is cut off at byte"});
    CHECK(refusalOf(scratch.write("other.pkl", pickled({{"weights", {1, 2}}}))) ==
          Holding{"not a memory snapshot"});
    // The list is remembered, and then appended to itself.
    CHECK(refusalOf(scratch.write("loop.pkl", std::string("\x80\x04]\x94h\0a.", 8))) ==
          Holding{"not a memory snapshot"});
}

} // namespace npuscope::test
