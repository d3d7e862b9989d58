#pragma once

#include "base/string_pool.h"

namespace npuscope {

/// The value of `function` for every text of the pool, indexed by string id. Unlike a `PerString`, the result
/// may be shared between threads, and may be read while another thread interns.
template <class Function>
auto valuesOfTexts(const StringPool& strings, const Function& function)
{
    std::vector<std::invoke_result_t<Function, std::string_view>> values(strings.size());
    for (std::size_t id = 0; id < values.size(); ++id)
        values[id] = function(strings[static_cast<StringId>(id)]);
    return values;
}

} // namespace npuscope
