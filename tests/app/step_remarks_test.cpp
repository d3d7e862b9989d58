#include "base/strings.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

/// Five passes with that mark, one every 10 ms. Each has a kernel of 4 ms, unless only the host was recorded.
Files passesMarked(const std::string& mark, bool hasKernels = true)
{
    std::vector<std::string> events;
    for (int pass = 0; pass < 5; ++pass) {
        const double start = 10'000.0 * pass;
        const std::string link = R"("correlation":)" + std::to_string(pass + 1);
        events.push_back(slice("user_annotation", mark, 9, 9, start, 4100));
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, 9, start + 10, 10, link));
        if (hasKernels)
            events.push_back(
                slice("kernel", "gemm", 0, 7, start + 50, 4000, link + R"(,"device":0,"stream":7)"));
    }
    return {{"a.json", eventArray(events)}};
}

std::string summaryTextOfFiles(const Files& files)
{
    return runCommand({"summary", Scratch(files).path()}).out;
}

} // namespace

TEST_CASE("serving has tokens a second over the typical step, named for what the tokens are", "[app]")
{
    const Scratch decode(passesMarked("step[DECODE bs=8]"));
    // The last step is cut short, and must not raise the rate.
    CHECK(jsonOf({"summary", decode.path()})["devices"][0]["tokens_per_second"] == 800);
    CHECK(jsonOf({"steps", decode.path()})["step_kinds"][0]["tokens_per_second"] == 800);
    CHECK(runCommand({"summary", decode.path()}).out == Holding{"800 tokens/s generated"});
    CHECK(summaryTextOfFiles(passesMarked("execute_context_1(97)_generation_3(3)")) ==
          Holding{"10,000 tokens/s, prompt and generated together"});
}

TEST_CASE("there are no tokens a second where the tokens or their time are not known", "[app]")
{
    // The first has no tokens, and the others verify four draft tokens for each request.
    for (const char* mark :
         {"execute_new_0_cached_3", "step[TARGET_VERIFY bs=2 toks=8]", "execute_context_0(0)_generation_2(8)"})
        CHECK_FALSE(contains(summaryTextOfFiles(passesMarked(mark)), "tokens/s"));
    const Scratch hostOnly(passesMarked("step[DECODE bs=8]", false));
    CHECK_FALSE(jsonOf({"steps", hostOnly.path()}).contains("tokens_per_second"));
}

TEST_CASE("the step is set against Stage and Preparing of the vendor's table", "[app]")
{
    const Scratch folder(torchNpuFiles(0));
    for (const char* command : {"summary", "steps"}) {
        const std::string text = runCommand({command, folder.path()}).out;
        CHECK(text == Holding{"Stage (800 µs)"});
        CHECK(text == Holding{"Preparing (100 µs)"});
    }
    CHECK_FALSE(contains(summaryTextOfFiles({{"a.json", tracedModel()}}), "step_trace_time"));
}

} // namespace npuscope::test
