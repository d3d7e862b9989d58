#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

#include <tuple>

namespace npuscope::test {

namespace {

nlohmann::json rowNamed(const nlohmann::json& document, const std::string& name)
{
    for (const nlohmann::json& row : document.at("rows")) {
        if (row["name"] == name)
            return row;
    }
    throw std::runtime_error("no row " + name);
}

bool isNear(const nlohmann::json& value, double wanted, double tolerance = 0.001)
{
    return std::abs(value.get<double>() / wanted - 1) <= tolerance;
}

} // namespace

TEST_CASE("the tree counts a backward op under its forward module, and has rows for the rest", "[app]")
{
    const Scratch folder({{"a.json", tracedModel()}});
    const nlohmann::json tree = jsonOf({"tree", folder.path()});
    const nlohmann::json linear = rowNamed(tree, "Linear_0");
    CHECK(linear["path"] == nlohmann::json{"Net_0", "Linear_0"});
    CHECK(std::tuple(linear["forward_ns"], linear["backward_ns"], linear["host_ns"]) ==
          std::tuple(10'000, 30'000, 180'000));
    CHECK(rowNamed(tree, "Net_0")["time_ns"] == 67'000);
    CHECK(rowNamed(tree, "(outside any module)")["time_ns"] == 3000);
    CHECK(rowNamed(tree, "(launch not recorded)")["time_ns"] == 2000);
    CHECK(rowNamed(tree, "(collectives)")["time_ns"] == 50'000);
    CHECK(rowNamed(jsonOf({"tree", folder.path(), "--fold"}), "Linear")["time_ns"] == 60'000);
    CHECK(jsonOf({"tree", folder.path(), "--fold", "--bottom-up"})["rows"][1]["path"] ==
          nlohmann::json{"Linear", "Net"});
    CHECK(rowNamed(jsonOf({"hotspots", folder.path(), "--by", "module"}), "Linear")["time_ns"] == 60'000);
    CHECK(rowNamed(jsonOf({"hotspots", folder.path(), "--by", "line"}), "net.py(5): train")["time_ns"] ==
          70'000);
    CHECK(runCommand({"tree", folder.path()}).out == Holding{"Linear_0 has the most self time"});

    const CommandResult refused = runCommand({"tree", folder.path(), "--by", "scope"});
    CHECK(refused.status == 2);
    CHECK(refused.err == Holding{"module and stack"});
}

TEST_CASE("frames more than a thousand levels deep share one row, which keeps their time", "[app][bulk]")
{
    std::vector<std::string> events{
        slice("cuda_runtime", "cudaLaunchKernel", 9, 9, 2000, 2, R"("correlation":1)"),
        slice("kernel", "gemm", 0, 7, 2005, 10, R"("correlation":1,"device":0,"stream":7)")};
    for (int level = 0; level < 1200; ++level)
        events.push_back(slice("python_function", "net.py(5): recurse", 9, 9, level, 5000 - 2 * level));
    const Scratch folder({{"a.json", eventArray(events)}});
    const nlohmann::json tree = jsonOf({"tree", folder.path()});
    CHECK(tree["rows"].size() == 1001);
    const nlohmann::json rest = rowNamed(tree, "…");
    CHECK(rest["time_ns"] == 10'000);
    CHECK(rest["host_ns"] == 3'000'000);
}

TEST_CASE("kernels share the FLOP of their call, against a peak that is looked up or given", "[app]")
{
    const Scratch folder({{"a.json", tracedModel()}});
    const Scratch out;
    constexpr std::int64_t each = std::int64_t{2} << 30;
    REQUIRE(runCommand({"convert", folder.path(), "-o", out / "a.npuscope"}).status == 0);
    for (const std::string& path : {folder.path(), out / "a.npuscope"}) {
        const nlohmann::json rows = jsonOf({"hotspots", path});
        CHECK(rowNamed(rows, "splitKreduce")["flops"] == each / 4);
        CHECK(isNear(rowNamed(rows, "gemm")["peak_share"], 1.75 * each / 25e-6 / 989.4e12));
        CHECK_FALSE(rowNamed(rows, "backward_kernel").contains("flops"));
        const nlohmann::json efficiency = jsonOf({"summary", path})["devices"][0]["efficiency"];
        CHECK(efficiency["flops_per_step"] == 2 * each);
        CHECK(efficiency["peak_source"] == "table");
    }

    REQUIRE(runCommand({"convert", folder.path(), "--peak-tflops", "500", "-o", out / "b.npuscope"}).status ==
            0);
    const nlohmann::json given = jsonOf({"summary", out / "b.npuscope"})["devices"][0]["efficiency"];
    CHECK(given["peak_source"] == "given");
    CHECK(isNear(given["mfu"], 2.0 * each / 10e-3 / 500e12));
    CHECK(runCommand({"summary", folder.path(), "--peak-tflops", "0"}).status == 2);

    const Scratch unknown({{"a.json", replaced(tracedModel(), "H100", "X9")}});
    const nlohmann::json product = rowNamed(jsonOf({"hotspots", unknown.path()}), "gemm");
    CHECK(product.contains("flops"));
    CHECK_FALSE(product.contains("peak_share"));
}

TEST_CASE("a tree's shares keep their title in CSV when they leave collectives out", "[app]")
{
    const Scratch folder({{"a.json", tracedModel()}});
    CHECK(runCommand({"tree", folder.path(), "--format", "csv"}).out == Holding{",Share (fraction),"});
    CHECK(runCommand({"tree", folder.path()}).out == Holding{"Share without collectives"});
}

TEST_CASE("idle time goes to the host call and the line that the next op waited for", "[app]")
{
    const Scratch folder({{"a.json", tracedModel()}});
    const nlohmann::json idle = jsonOf({"hotspots", folder.path(), "--idle"})["rows"][0];
    CHECK(std::tuple(idle["name"], idle["model_line"], idle["idle_ns"]) ==
          std::tuple("aten::item", "net.py(5): train", 6'000'000));
    const nlohmann::json host = jsonOf({"hotspots", folder.path(), "--host"});
    CHECK(host["rows"][0]["name"] == "aten::item");
    CHECK(rowNamed(host, "aten::mm")["self_ns"] == 114'000);
}

namespace {

/// The summary of a step of 20 ms, in which the device idles from 5 ms to 14 ms while the host is in this call.
nlohmann::json summaryOfLongHostCall(const std::string& category, const std::string& name, int length)
{
    std::vector<std::string> events{slice("user_annotation", "ProfilerStep#1", 9, 9, 0, 20'000),
                                    slice(category, name, 9, 9, 5000, length)};
    for (int op = 0; op < 110; ++op) {
        const int at = 100 * op + (op < 50 ? 0 : 9000);
        const std::string link = R"("correlation":)" + std::to_string(op + 1);
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, at, 0, link));
        events.push_back(slice("kernel", "gemm", 0, 7, at, 100, link));
    }
    const Scratch folder({{"a.json", eventArray(events)}});
    return jsonOf({"summary", folder.path()});
}

} // namespace

TEST_CASE("neither a marked range nor an op that launches is to be called less often", "[app]")
{
    const auto remediesOf = [](const std::string& category, const std::string& name, int length) {
        const nlohmann::json finding = summaryOfLongHostCall(category, name, length).at("findings").at(0);
        REQUIRE(finding.at("id") == "host-bound");
        std::vector<std::string> ids;
        for (const nlohmann::json& remedy : finding.at("remedies"))
            ids.push_back(remedy.at("id"));
        std::erase(ids, "record-stacks");
        return ids;
    };
    CHECK(remediesOf("user_annotation", "## backward ##", 9000) == std::vector<std::string>{"split-range"});
    CHECK(remediesOf("cpu_op", "aten::linear", 9050).empty());
}

TEST_CASE("long host calls are a finding, with the cost of their line of the budget", "[app]")
{
    const nlohmann::json summary = summaryOfLongHostCall("cpu_op", "aten::item", 9000);
    CHECK(summary["devices"][0]["budget_ns"] ==
          nlohmann::json{{"matrix", 11'000'000}, {"idle_host", 9'000'000}});
    REQUIRE(summary["findings"].size() == 2);
    CHECK(summary["findings"][1]["id"] == "largest-ops");
    CHECK(summary["findings"][0]["id"] == "host-bound");
    CHECK(summary["findings"][0]["cost_ns"] == 9'000'000);
    // The call holds no synchronize, so it is no wait for the device.
    CHECK(summary["findings"][0]["remedies"][0]["id"] == "move-call");
    CHECK(summary["findings"][0]["advice"][0].get<std::string>() == Holding{"aten::item"});
}

TEST_CASE("the worked examples of efficiency come out", "[corpus]")
{
    if (!hasCorpus())
        return;
    const auto byShape = [](const std::string& name) {
        return jsonOf({"hotspots", corpusCase(name), "--by", "shape"});
    };
    const auto flopsOfCall = [](const nlohmann::json& row) {
        return row.at("flops").get<std::int64_t>() / row.at("count").get<std::int64_t>();
    };

    const nlohmann::json language = byShape("pt-llm-no-trace");
    CHECK(isNear(rowNamed(language, "MatMulV3 [4096,1024;4096,3072]")["peak_share"], 0.5056));
    CHECK(isNear(rowNamed(language, "MatMulV2 [4096,4096;4096,1024]")["flops_per_second"], 191.99e12));
    CHECK(isNear(rowNamed(language, "Add [151936,1024;151936,1024]")["bytes_per_second"], 612e9));
    CHECK(isNear(
        rowNamed(jsonOf({"hotspots", corpusCase("pt-llm-no-trace")}), "FlashAttentionScore")["peak_share"],
        0.2879));

    CHECK(flopsOfCall(rowNamed(byShape("csv-kernel-details-2023"), "MatMul [4096,12288;4608,12288]")) ==
          463'856'467'968);

    const nlohmann::json images = byShape("pt-alexnet-two-ranks");
    const nlohmann::json first = rowNamed(images, "Conv2D [32,1,224,224,8;121,4,16,8;64]");
    CHECK(std::tuple(first["flops"], first["useful_flops"]) == std::tuple(11'993'907'200, 4'497'715'200));
    CHECK(isNear(first["peak_share"], 0.2175));
    const nlohmann::json dense = rowNamed(images, "MatMulV2 [32,9216;4096,9216;4096]");
    CHECK(std::tuple(dense["bytes"], dense["bound"]) == std::tuple(152'715'264, "load"));
    CHECK(isNear(dense["peak_share"], 0.0765));

    const nlohmann::json blocked = byShape("job-widedeep/JOB3");
    CHECK(std::ranges::any_of(blocked["rows"], [&](const nlohmann::json& row) {
        return row["time_ns"] == 6'330'590 && flopsOfCall(row) == 81'788'928'000;
    }));

    for (const auto& [name, share] : {std::pair("kineto-qwen-h100", 0.0912), {"kineto-qwen-mi300", 0.0471}})
        CHECK(isNear(rowNamed(jsonOf({"hotspots", corpusCase(name), "--by", "framework-op"}),
                              "aten::scaled_dot_product_attention")["peak_share"],
                     share, 0.01));
}

TEST_CASE("on every capture of the corpus the budget adds up, and no share passes the peak", "[corpus]")
{
    if (!hasCorpus())
        return;
    int withPeak = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(Path(corpusCase("job-widedeep")).parent_path())) {
        const CommandResult summary = nameOf(entry.path()).starts_with("log-")
                                          ? CommandResult{1}
                                          : runCommand({"summary", entry.path().string(), "--format", "json"});
        if (summary.status != 0)
            continue;
        CAPTURE(entry.path());
        const nlohmann::json document = nlohmann::json::parse(summary.out);
        bool hasPeak = false;
        for (const nlohmann::json& device : document["devices"]) {
            const nlohmann::json budget = device.value("budget_ns", nlohmann::json::object());
            Nanos total = 0;
            for (const nlohmann::json& line : budget)
                total += line.get<Nanos>();
            CHECK((budget.empty() || total == device["typical_step_ns"]));
            hasPeak = hasPeak || device.contains("efficiency");
        }
        const nlohmann::json rows = hasPeak
                                        ? jsonOf({"hotspots", entry.path().string(), "--by", "shape"})["rows"]
                                        : nlohmann::json::array();
        for (const nlohmann::json& row : rows) {
            CHECK(row.value("peak_share", 0.0) <= 1);
            withPeak += row.contains("peak_share") ? 1 : 0;
        }
    }
    CHECK(withPeak > 50);
}

} // namespace npuscope::test
