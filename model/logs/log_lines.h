#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope {

/// Lines of a log, each with its number.
using LogLines = std::vector<std::pair<std::uint64_t, std::string>>;

} // namespace npuscope
