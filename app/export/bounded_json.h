#pragma once

#include <string>

namespace npuscope {

/// Cuts each table of a command's JSON to its first `mostRows` rows, and names those that it cut under
/// `truncated`. A short list whose entries add up, or stand beside those of another, stays whole.
std::string boundedJson(const std::string& document, std::size_t mostRows);

} // namespace npuscope
