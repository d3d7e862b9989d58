#pragma once

#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>

namespace npuscope::test {

/// So that a failure repeats. Set `RC_PARAMS` for another seed or more cases.
inline void seedProperties()
{
    static std::string setting = "RC_PARAMS=seed=20 max_success=150";
    if (!std::getenv("RC_PARAMS"))
        putenv(setting.data());
}

template <class Property>
bool holds(Property&& property)
{
    seedProperties();
    return rc::check(std::forward<Property>(property));
}

/// For a property whose every case writes and reads files.
template <class Property>
bool holdsInFewCases(int cases, Property&& property)
{
    seedProperties();
    rc::detail::TestParams few = rc::detail::configuration().testParams;
    few.maxSuccess = cases;
    few.disableShrinking = true;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(std::forward<Property>(property), rc::detail::TestMetadata(), few);
    rc::detail::printResultMessage(result, std::cerr);
    return result.template is<rc::detail::SuccessResult>();
}

template <class T>
T anyBetween(T least, T most)
{
    return *rc::gen::resize(100, rc::gen::inRange<T>(least, most + 1));
}

} // namespace npuscope::test
