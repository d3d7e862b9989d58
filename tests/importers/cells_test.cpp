#include "base/strings.h"
#include "io/interner.h"
#include "io/row_cells.h"
#include "support/catch.h"

#include <random>

namespace npuscope::test {

TEST_CASE("texts that differ in any one byte get different ids", "[importers]")
{
    StringPool pool;
    Interner interner(pool, [](std::string_view raw) { return std::string(raw); });
    std::vector<std::string> wrong;
    for (std::size_t size = 1; size <= 40; ++size) {
        const std::string plain(size, 'a');
        for (std::size_t at = 0; at < size; ++at) {
            std::string other = plain;
            other[at] = 'b';
            const StringId ofPlain = interner(plain);
            const StringId ofOther = interner(other);
            if (pool[ofPlain] != plain || pool[ofOther] != other || isSameText(plain, other))
                wrong.push_back(other);
        }
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
}

TEST_CASE("a row splits into the cells that were joined, wherever each starts", "[importers]")
{
    const char separator = GENERATE(',', ';', '\t', '|');
    // As written, and as read. The bytes next to a separator's or a quote's must not pass for them.
    const std::pair<std::string_view, std::string_view> spellings[] = {
        {"", ""},
        {"0", "0"},
        {"-1.25", "-1.25"},
        {"#+:<{}", "#+:<{}"},
        {" a b ", "a b"},
        {"算子", "算子"},
        {"\xac\xbb", "\xac\xbb"},
        {R"("1,2;3|4")", "1,2;3|4"},
        {R"("""8,3""")", "\"8,3\""},
        {"aclnnMatmul_MatMulV2", "aclnnMatmul_MatMulV2"}};
    std::mt19937 random(separator);
    std::vector<std::string_view> cells;
    std::string unescaped;
    for (int turn = 0; turn < 200; ++turn) {
        std::string text;
        std::vector<std::string_view> expected;
        for (std::size_t count = 1 + random() % 12; count > 0; --count) {
            const auto& [written, read] = spellings[random() % std::size(spellings)];
            text.append(written).push_back(count > 1 ? separator : '\n');
            expected.push_back(read);
        }
        const std::size_t length = text.size();
        text.append("next").append(9, separator);
        REQUIRE(splitRow(text, separator, cells, unescaped).length == length);
        REQUIRE(cells == expected);
    }
}

TEST_CASE("cells that are tidied when asked for are those of a plain split, of any bytes", "[importers]")
{
    const char separator = GENERATE(',', '\t');
    const std::string mark(1, separator);
    // Mostly as exporters write, so that many rows take the quick way.
    const std::vector<std::string> usual{
        "", "0.5", "name", "12.5 ", R"("a""b")", R"("""8,3""")", '"' + mark + '"', R"(" a ")", "算"};
    const std::vector<std::string> odd{
        "\"", "\"\"", R"(""")", " ", "\t", "\r", "\n", "\r\n", "!", std::string(1, '\0'), std::string(2, '\0')};
    std::mt19937 random(separator);
    RowCells quick;
    std::vector<std::string_view> cells;
    std::string unescaped;
    std::vector<std::string> wrong;
    for (int turn = 0; turn < 3000; ++turn) {
        std::string text;
        for (std::size_t count = 1 + random() % 40; count > 0; --count)
            text += usual[random() % usual.size()] + (count > 1 ? mark : turn % 2 == 0 ? "\n" : "\r\n");
        for (std::size_t count = random() % 3; count > 0; --count)
            text.insert(random() % text.size(), odd[random() % odd.size()]);
        text.append(random() % 100, 'x');
        const SplitRow plain = splitRow(text, separator, cells, unescaped);
        const SplitRow row = quick.split(text, separator);
        std::vector<std::string_view> found(quick.size());
        for (std::size_t index = 0; index < quick.size(); ++index)
            found[index] = quick[index];
        const auto fieldsOf = [](const SplitRow& each) {
            return std::tuple(each.length, each.innerLines, each.ended, each.openQuote);
        };
        if (found != cells || fieldsOf(row) != fieldsOf(plain) ||
            quick.holdsZeros() != contains(text.substr(0, row.length), odd.back()))
            wrong.push_back(text);
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
}

} // namespace npuscope::test
