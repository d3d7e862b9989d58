#pragma once

#include <string_view>

namespace npuscope {

/// Ops that wait for data. They run on the AI CPU by design.
inline bool isInputType(std::string_view type)
{
    return type == "GetNext" || type == "InitData" || type == "EndOfSequence";
}

} // namespace npuscope
