#pragma once

#include "io/byte_source.h"
#include "store/capture_builder.h"

#include <functional>

namespace npuscope {

/// Calls `read` with each trimmed line that is not empty. A line for which it returns false is counted as
/// skipped or, if it is the last and has no end, as a cut. Throws `InputError`.
void forEachLine(const Path& file, CaptureBuilder& builder, const std::function<bool(std::string_view)>& read);

/// Returns all that comes before the last `count` fields of a line, and then those fields. The result is empty
/// if the line has too few. Names hold separators, and numbers do not.
std::vector<std::string_view> splitFromRight(std::string_view line, char separator, std::size_t count);

} // namespace npuscope
