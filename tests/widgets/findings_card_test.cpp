#include "widgets/driver.h"

namespace npuscope::test {

TEST_CASE("the overview of a log alone gives its step time and its failure")
{
    const Scratch folder(
        {{"train.log", "step 1 time: 1\nstep 2 time: 2\nstep 3 time: 9\nEZ9999: Inner Error!\n"}});
    Driver app({folder.path()});
    CHECK(app.text() == Holding{"EZ9999"});
    for (const char* page : {"Timeline", "Operators", "Placement", "Utilization", "Memory", "Ranks", "Steps"})
        app.goTo(page);
    CHECK(app.text() == Holding{"2.00"});
}

} // namespace npuscope::test
