#include "support/catch.h"
#include "support/files.h"
#include "support/json.h"

namespace npuscope::test {

TEST_CASE("the worked examples of a replay on two ranks come out", "[corpus]")
{
    if (!hasCorpus())
        return;
    const auto ask = [](std::vector<std::string> changes) {
        changes.insert(changes.begin(), {"whatif", corpusCase("pt-alexnet-two-ranks"), "--rank", "0"});
        return jsonOf(changes);
    };
    const auto isWithinHundredth = [](const nlohmann::json& time, std::int64_t expected) {
        return std::abs(time.get<std::int64_t>() - expected) <= expected / 100;
    };
    const nlohmann::json recorded = ask({});
    CHECK(recorded["step_ns"] == 148'786'100);
    CHECK(isWithinHundredth(recorded["path_ns"]["collectives"], 99'973'277));
    CHECK(isWithinHundredth(recorded["path_ns"]["host"], 36'020'970));
    CHECK(isWithinHundredth(recorded["path_ns"]["loader"], 3'562'460));
    CHECK(isWithinHundredth(ask({"--remove", "waits"})["gain_ns"], 85'408'724));
    CHECK(ask({"--scale", "type:TransData=0"})["gain_ns"] == 0);
    const nlohmann::json halved = ask({"--scale", "host=0.5", "--scale", "loader=0.5"});
    CHECK(isWithinHundredth(halved["gain_ns"], 19'774'357));
    CHECK(isWithinHundredth(148'786'100 - halved["step_after_alone_ns"].get<std::int64_t>(), 636'925));
}

} // namespace npuscope::test
