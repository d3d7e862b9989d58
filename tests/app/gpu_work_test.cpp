#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

#include <fmt/format.h>

namespace npuscope::test {

namespace {

struct ShapedCall {
    std::string name;
    /// As Kineto writes `Input Dims`. The inputs are two tensors of `type`.
    std::string dims;
    std::string type = "c10::BFloat16";
    std::string kernel = "gemm";
    /// As Kineto writes `Concrete Inputs`.
    std::string values = "[]";
};

/// A Kineto trace in which each call launches one kernel of 1 ms. `gpu` holds the device's properties.
std::string traceOfShapedCalls(const std::vector<ShapedCall>& calls, std::string_view gpu = R"("name":"GPU")",
                               const std::vector<std::string>& otherEvents = {})
{
    std::vector<std::string> events = otherEvents;
    double start = 1e6;
    for (const ShapedCall& call : calls) {
        const std::string link = fmt::format(R"("correlation":{})", events.size() + 1);
        events.push_back(
            slice("cpu_op", call.name, 1, 1, start, 10,
                  fmt::format(R"("Input Dims":{0},"Input type":["{1}","{1}"],"Concrete Inputs":{2})", call.dims,
                              call.type, call.values)));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 1, 1, start + 1, 2, link));
        events.push_back(slice("kernel", call.kernel, 0, 7, start + 10, 1000, link));
        start += 2000;
    }
    return fmt::format(R"({{"schemaVersion":1,"deviceProperties":[{{"id":0,{}}}],"traceEvents":{}}})", gpu,
                       eventArray(events));
}

} // namespace

TEST_CASE("a GPU's peak follows from its name, its multiprocessors and the kernel's precision", "[app]")
{
    // Zero if it is not known. The product does one teraflop in a second.
    const auto teraflops = [](std::string_view name, int count, const std::string& type = "c10::BFloat16",
                              const std::string& kernel = "gemm") {
        const Scratch folder(
            {{"a.json", traceOfShapedCalls({{"aten::mm", "[[1000,500],[500,1000]]", type, kernel}},
                                           fmt::format(R"("name":"{}","numSms":{})", name, count))}});
        const double share = jsonOf({"hotspots", folder.path()})["rows"][0].value("peak_share", 0.0);
        return share > 0 ? std::lround(1 / share) : 0;
    };
    CHECK(teraflops("NVIDIA B200", 148) == 2250);
    CHECK(teraflops("NVIDIA GB200", 148) == 0);
    CHECK(teraflops("NVIDIA H800", 132) == 989);
    CHECK(teraflops("NVIDIA H20", 78) == 148);
    CHECK(teraflops("NVIDIA A800-SXM4-80GB", 108) == 312);
    CHECK(teraflops("NVIDIA H200", 132, "float", "cutlass_80_tensorop_s1688gemm_64x64_32x6_tn_align4") == 495);
    CHECK(teraflops("NVIDIA H200", 132, "float", "cutlass_80_simt_sgemm_256x128_8x4_nn_align1") == 67);
}

TEST_CASE("a float8 product writes the type that its recorded values name", "[app]")
{
    const ShapedCall call{"aten::_scaled_mm", "[[64,32],[32,64]]", "c10::Float8_e4m3fn", "gemm",
                          R"(["","","","","","","15","False"])"};
    const Scratch folder({{"a.json", traceOfShapedCalls({call})}});
    CHECK(jsonOf({"hotspots", folder.path()})["rows"][0]["bytes"] == 2 * 64 * 32 + 2 * 64 * 64);
}

TEST_CASE("the batch comes from an op of fixed layout, and a linear layer gives only rows", "[app]")
{
    const auto batchOf = [](const std::vector<ShapedCall>& base, const std::vector<ShapedCall>& other) {
        const Scratch folder({{"a.json", traceOfShapedCalls(base)}, {"b.json", traceOfShapedCalls(other)}});
        const nlohmann::json comparison = jsonOf({"compare", folder / "a.json", folder / "b.json"});
        const nlohmann::json& batch = comparison["traits"][0];
        return Lines{batch.value("base", ""), batch.value("new", ""), comparison["verdict"].get<std::string>()};
    };
    const auto linear = [](int sequence, int batch) {
        return ShapedCall{"aten::linear", fmt::format("[[{},{},16],[32,16]]", sequence, batch)};
    };
    const auto norm = [](int batch) {
        return ShapedCall{"aten::batch_norm", fmt::format("[[{},16,9],[16]]", batch)};
    };
    CHECK(batchOf({linear(128, 2), norm(2)}, {linear(128, 4), norm(4)}) == Lines{"2", "4", "uncertain"});
    CHECK(batchOf({linear(128, 2), norm(2)}, {linear(83, 2), norm(2)}) == Lines{"2", "2", "same"});
    CHECK(batchOf({linear(128, 2)}, {linear(128, 4)}) == Lines{"256 rows", "512 rows", "uncertain"});
    CHECK(batchOf({linear(128, 2)}, {linear(127, 2)}) == Lines{"256 rows", "254 rows", "same"});
    // A batch is never set against rows.
    CHECK(batchOf({linear(128, 2), norm(2)}, {linear(2, 128), {"aten::add", "[[4],[4]]"}}) ==
          Lines{"256 rows", "256 rows", "same"});
    CHECK(batchOf({{"aten::embedding", "[[1000,16],[128,2]]"}}, {linear(128, 2)}) ==
          Lines{"256 rows", "256 rows", "same"});
}

TEST_CASE("reserved memory that is not allocated is called cache", "[app]")
{
    const std::string reading =
        event("i", "[memory]", "1", "1", "1000005",
              R"("args":{"Device Type":1,"Device Id":0,"Addr":8,"Bytes":4096,"Total Allocated":4000000,)"
              R"("Total Reserved":9500000})");
    const Scratch folder(
        {{"a.json", traceOfShapedCalls({{"aten::add", "[[4],[4]]"}},
                                       R"("name":"GPU","totalGlobalMem":10000000)", {reading})}});
    CHECK(runCommand({"diagnose", folder.path()}).out == Holding{"The rest is the allocator"});

    const auto peakInSql = [&](const std::string& capacity) {
        const std::string trace = traceOfShapedCalls({{"aten::add", "[[4],[4]]"}},
                                                     R"("name":"GPU","totalGlobalMem":)" + capacity, {reading});
        return runCommand(
                   {"query", folder.write("b.json", trace), "select typeof(peak_memory_bytes) from devices"})
            .out;
    };
    CHECK(peakInSql("10000000") == Holding{"integer"});
    CHECK(peakInSql("1000") == Holding{"null"});
}

} // namespace npuscope::test
