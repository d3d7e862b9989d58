#pragma once

#include <rapidcheck.h>

#include <cstdlib>

namespace npuscope::test {

/// Seeded, so that a failure repeats. Set `RC_PARAMS` for another seed or more cases.
template <class Property>
bool holds(Property&& property)
{
    setenv("RC_PARAMS", "seed=20 max_success=150", 0);
    return rc::check(std::forward<Property>(property));
}

template <class T>
T anyBetween(T least, T most)
{
    return *rc::gen::resize(100, rc::gen::inRange<T>(least, most + 1));
}

} // namespace npuscope::test
