#include "logs/log_figures.h"
#include "present/wording.h"
#include "saved/attachment_fields.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {

namespace {

/// What a later version may have written: `write` adds fields by hand.
template <class Write>
std::string fieldsBy(Write write)
{
    std::string bytes;
    protozero::pbf_writer message(bytes);
    FieldWriter fields(message);
    write(fields);
    return bytes;
}

template <class T>
void putField(FieldWriter& fields, FieldTag tag, T value)
{
    fields(tag, value);
}

} // namespace

TEST_CASE("an unknown column or unit is passed over, and a missing column is not recorded", "[importers]")
{
    const std::string bytes = fieldsBy([](FieldWriter& device) {
        putField(device, 900, std::string("a later field"));
        device.group(6, [](FieldWriter& ops) {
            for (const FieldTag column : {2U, 5U, 99U})
                ops.group(column, [](FieldWriter& values) {
                    std::vector<std::uint64_t> numbers{2, 200};
                    values.column(1, numbers);
                });
        });
    });
    Device device;
    decodeSection(bytes, 1, &device);
    CHECK(device.ops.duration == std::vector<Nanos>{1, 100});
    CHECK(device.ops.unit == std::vector{Unit::Mix, Unit::Other});
    CHECK_FALSE(device.ops.inputs.recorded());
}

TEST_CASE("a log's dialects are found by name, among unknown ones and in any order", "[importers]")
{
    std::vector<std::pair<std::string, RawSeries>> named{{"later", {}}, {"cost", {}}};
    named[0].second.steps.add({.value = 7});
    named[1].second.steps.add({.value = 5, .line = 9});
    const auto savedLog = [&](std::uint64_t lastErrorLine) {
        const std::string bytes = fieldsBy([&](FieldWriter& fields) {
            fields.group(4, [&](FieldWriter& samples) { samples(1, named); });
            FirstError first{"KeyError: 'x'", 3, lastErrorLine};
            fields(6, first);
        });
        TrainingLog log;
        FieldReader reader(bytes, 1);
        listFields(reader, log);
        return log;
    };
    CHECK(analyseLog(savedLog(3), {}).times.typical == 5);
    // A release that knew no launches saved the first error, whether or not steps followed it.
    CHECK_FALSE(savedLog(3).failure);
    CHECK(savedLog(3).survived.value().firstLine == 3);
    CHECK(savedLog(12).launches.at(0).ending == Ending::Crashed);
    CHECK(savedLog(12).failure.value().lines.at(0).text == "KeyError: 'x'");
}

TEST_CASE("an unknown message or problem is kept and shown", "[importers]")
{
    CaptureHead head;
    head.facts.notes.emplace_back("note.later", asShare(0.5), 7, "text");
    std::string bytes = encodeSection(&head) + fieldsBy([](FieldWriter& section) {
                            section.group(1, [](FieldWriter& facts) {
                                facts.group(10, [](FieldWriter& problem) {
                                    putField(problem, 1, std::string("later-kind"));
                                    putField(problem, 2, std::string("a.csv"));
                                });
                            });
                        });
    CaptureHead read;
    decodeSection(bytes, 1, &read);
    CHECK(read.facts.notes == head.facts.notes);
    CHECK(describe(read.facts.problems.at(0)) == Holding{"later-kind (a.csv)"});
    CHECK(leavesIncomplete(read.facts.problems.at(0).kind));
}

TEST_CASE("averages that format 1 lists without a device become the ops of one", "[importers]")
{
    using namespace std::string_literals;
    const std::string facts = "\12mindspore1" + std::string(11, '\0');
    // The capture has no counters and no flows. Its one average is of device 0, texts 1 and 2, and 50 ns.
    const std::string rest = "\0\1\0\1\2\144\0\0\0\0"s;
    const std::string file = std::string(savedMagic) + "\1\0\0\0"s + packSection("RUN ", "\0\1\0"s) +
                             packSection("CAPT", facts + "\2\4node\3Mul") + packSection("ARGS", "\0"s) +
                             packSection("REST", rest) + packSection("END ", {});
    const Scratch folder(Files{{"a.npuscope", file}});
    CHECK(openRun(folder / "a.npuscope").devices().at(0)->framework == Framework::MindSpore);
    CHECK(runCommand({"hotspots", folder / "a.npuscope", "--format", "csv"}).out ==
          Holding{"Mul,ai_core,1,50,"});
}

TEST_CASE("a lane that format 1 named in Chinese reads in either language", "[importers]")
{
    const std::string bytes = std::string("\x0a进程 144\x04main") + std::string(6, '\0');
    Track track;
    decodeVersion1Section(bytes, 1, &track);
    CHECK(inEnglish(titleOfLane(track.process)) == "Process 144");
    CHECK(track.name == "main");
}

} // namespace npuscope::test
