#include "base/masking.h"
#include "saved/sections.h"
#include "store/thinned.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/property.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

Files threeRanks()
{
    Files files = torchNpuFiles(0);
    files.merge(torchNpuFiles(1, 50));
    files.merge(torchNpuFiles(2));
    files["train.log"] = "step 1 loss: 0.5 time: 0.2\nstep 2 loss: 0.4 time: 0.3\n[WARNING] once\n";
    return files;
}

/// The same run, as each version of the format holds it.
std::string sampleOfFormat(int version)
{
    return NPUSCOPE_SOURCE "/tests/samples/version-" + std::to_string(version) + ".npuscope";
}

} // namespace

TEST_CASE("a saved run gives identical results, with its attachments and options", "[importers]")
{
    const Scratch job(threeRanks());
    const Scratch out;
    REQUIRE(runCommand({"convert", job.path(), "--target-ms", "0.5", "-o", out / "a.npuscope"}).status == 0);
    auto whole = jsonOf({"summary", job.path(), "--target-ms", "0.5"});
    // On Windows the temporary folder lies in the home folder, which a saved run masks.
    whole["log"]["file"] = masked(whole["log"]["file"].get<std::string>());
    CHECK(jsonOf({"summary", out / "a.npuscope"}) == whole);
    CHECK(jsonOf({"hotspots", out / "a.npuscope", "--rank", "1", "--by", "framework-op"}) ==
          jsonOf({"hotspots", job.path(), "--rank", "1", "--by", "framework-op"}));
    const DeviceRef saved = openRun(out / "a.npuscope").devices().at(2);
    const DeviceRef original = openRun(job.path()).devices().at(2);
    CHECK(saved.capture->args.unpack(saved->ops.args[4]) ==
          original.capture->args.unpack(original->ops.args[4]));
    CHECK(runCommand({"convert", out / "a.npuscope", "-o", out / "a.npuscope"}).status == 3);
}

TEST_CASE("a folder of saved ranks is one job", "[importers]")
{
    const Scratch job(threeRanks());
    const Scratch out;
    for (const std::string rank : {"0", "1", "2"})
        REQUIRE(runCommand({"convert", job / ("rank" + rank + "_ascend_pt"), "-o", out / (rank + ".npuscope")})
                    .status == 0);
    CHECK(jsonOf({"summary", out.path()})["devices"] == jsonOf({"summary", job.path()})["devices"]);
}

TEST_CASE("the sample of each format opens whole", "[importers]")
{
    const std::string savedSample = sampleOfFormat(GENERATE(1, 2, 3));
    const nlohmann::json summary = jsonOf({"summary", savedSample});
    CHECK(summary["name"] == "synthetic");
    CHECK(summary["devices"][0]["op_time_ns"] == 3 * 530'000);
    CHECK(summary["devices"][1]["steps_ns"].size() == 3);
    CHECK(summary["devices"][0]["peak_memory_bytes"] == 3 << 20);
    CHECK(summary["log"]["median_step_ns"] == 250'000'000);
    CHECK(summary["log"]["target_met"] == false);
    CHECK(jsonOf({"hotspots", savedSample, "--by", "framework-op"}).dump() == Holding{"aten::conv2d"});
}

TEST_CASE("the sample of format 3 has its view and its note", "[importers]")
{
    CHECK(findOnlyRun(sampleOfFormat(3)).view->page == "timeline");
    CHECK(openRun(sampleOfFormat(3)).timeline.value().marks.at(0).note == "a note");
}

TEST_CASE("a saved run that is damaged or newer is refused, and an unknown section is passed over",
          "[importers]")
{
    const std::string savedSample = sampleOfFormat(GENERATE(1, 2, 3));
    const std::string whole = contentOf(savedSample);
    const Scratch out;
    CHECK(holds([&] {
        std::string bytes = whole;
        const auto at = anyBetween(savedHeader().size(), whole.size() - 1);
        if (anyBetween(0, 1) == 0)
            bytes.resize(at);
        else
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << anyBetween(0, 7));
        // Damage to one rank of several leaves the others.
        RC_ASSERT(runCommand({"summary", out.write("a.npuscope", bytes)}).err.find("damaged or cut off") !=
                  std::string::npos);
    }));
    CHECK(refusalOf(out.write("b.npuscope", std::string(whole).replace(savedMagic.size(), 1, "\4"))) ==
          Holding{"later npuscope"});
    const std::string extended =
        std::string(whole).insert(listSections(savedSample).at(4).offset, packSection("NEW ", "more"));
    CHECK(jsonOf({"summary", out.write("c.npuscope", extended)}) == jsonOf({"summary", savedSample}));
}

TEST_CASE("a very long log keeps a bounded choice of its samples, and exact counts", "[importers]")
{
    struct Sample {
        std::uint64_t index = 0;
        bool notable = false;
    };
    Thinned<Sample> samples;
    for (int index = 0; index < 700'000; ++index)
        samples.add({0, index == 500'001});
    CHECK(samples.count == 700'000);
    CHECK(samples.kept.size() <= Thinned<Sample>::capacity);
    CHECK(samples.kept.size() > Thinned<Sample>::capacity / 3);
    CHECK(samples.kept.at(4095).index == 4095);
    CHECK(samples.kept.back().index == 699'999);
    CHECK(std::ranges::count(samples.kept, 500'001U, &Sample::index) == 1);
}

} // namespace npuscope::test
