#include "base/strings.h"
#include "io/csv_row.h"
#include "io/interner.h"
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

} // namespace npuscope::test
