#include "discovery/find_runs.h"
#include "support/catch.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

using Arguments = std::vector<Argument>;

/// Of several blocks, with rows that are skipped and cells that need tidying.
std::string longTable(const std::string& lineEnd)
{
    std::string table =
        "exported by hand" + lineEnd + "Name,Start Time(us),Duration(us),Block Dim,Remark" + lineEnd;
    const std::array<std::string, 4> remarks{"N/A", R"("a ""b"", c")", " padded ", std::string(700, 'x')};
    for (std::size_t row = 0; row < 3200; ++row) {
        table += "op," + std::to_string(1000 + row * 10) + ",5," + std::to_string(row) + "," +
                 remarks[row % 4] + lineEnd;
        table += row % 1000 == 0 ? "op,1,bad,1,1" + lineEnd : "";
    }
    return table;
}

NewCapture readTable(const Path& path, bool leavesArguments)
{
    RunSource source = findOnlyRun(path);
    source.leavesArgumentsFrom = leavesArguments ? 0 : wholeFile;
    Progress progress;
    return readCapture(source, 0, {}, progress);
}

std::vector<Arguments> argumentsOfOps(const OpTable& ops, const PackedArgs& args)
{
    ArgsCursor cursor(args);
    std::vector<Arguments> all;
    std::ranges::transform(ops.args.values(), std::back_inserter(all),
                           [&](ArgsId id) { return cursor.unpack(id); });
    return all;
}

} // namespace

TEST_CASE("the other cells of an op table are the same packed, left in the file, or joined from there",
          "[importers]")
{
    const Scratch folder;
    const NewCapture packed = readTable(folder.write("ops.csv", longTable("\n")), false);
    const std::vector<Arguments> expected = argumentsOfOps(packed->devices.front().ops, packed->args);
    REQUIRE(expected.size() == 3200);
    CHECK(expected[3196] == Arguments{{"Block Dim", "3196"}});
    CHECK(expected[3197] == Arguments{{"Block Dim", "3197"}, {"Remark", "a \"b\", c"}});
    CHECK(expected[3198] == Arguments{{"Block Dim", "3198"}, {"Remark", "padded"}});

    for (const std::string& content :
         {longTable("\n"), longTable("\r\n"), "\xef\xbb\xbf" + longTable("\n"), gzipped(longTable("\n"))}) {
        const NewCapture left = readTable(folder.write("ops.csv", content), true);
        PackedArgs joined;
        joined.append(joinBlocks(left->args.blocks(), 1));
        CHECK((argumentsOfOps(left->devices.front().ops, left->args) == expected));
        CHECK((argumentsOfOps(left->devices.front().ops, joined) == expected));
    }
}

TEST_CASE("an op table that changes is an error only where its cells were left in it", "[importers]")
{
    const Scratch folder;
    const std::string table = longTable("\n");
    const NewCapture packed = readTable(folder.write("ops.csv", table), false);
    const NewCapture left = readTable(folder / "ops.csv", true);
    for (const std::string& changed : {table.substr(0, 300'000), "a longer first line\n" + table}) {
        folder.write("ops.csv", changed);
        CHECK(argumentsOfOps(packed->devices.front().ops, packed->args).back().front().value == "3199");
        CHECK_THROWS_AS(argumentsOfOps(left->devices.front().ops, left->args), InputError);
    }
}

TEST_CASE("a table that changes while its cells are being read gives no other cells", "[importers]")
{
    const Scratch folder;
    const std::string table = longTable("\n");
    const NewCapture left = readTable(folder.write("ops.csv", table), true);
    const std::vector<ArgsId>& ids = left->devices.front().ops.args.values();
    ArgsCursor cursor(left->args);
    CHECK(cursor.unpack(ids.front()).front().value == "0");
    folder.write("ops.csv", "a longer first line\n" + table);
    CHECK_THROWS_AS(cursor.unpack(ids.back()), InputError);
}

TEST_CASE("a file that is replaced by one of the same layout gives no arguments", "[importers]")
{
    const auto traceWith = [](const std::string& value) {
        return eventArray(std::vector(5000, slice("kernel", "k", 0, 7, 1, 1, R"("a":)" + value)));
    };
    const Scratch folder;
    const NewCapture left = readTable(folder.write("a.json", traceWith("1")), true);
    CHECK_NOTHROW(joinBlocks(left->args.blocks(), 1));
    folder.write("a.json", traceWith("2"));
    CHECK_THROWS_AS(joinBlocks(left->args.blocks(), 1), InputError);
}

} // namespace npuscope::test
