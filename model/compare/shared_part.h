#pragma once

#include "compare/compare_window.h"

namespace npuscope {

struct SharedPart {
    CompareWindow base;
    CompareWindow other;
};

/// For two windows with different work: the parts of their runs that make nearly the same calls, such as the
/// forward pass. Each is a named range, or the window itself. Nothing if no two do.
std::optional<SharedPart> findSharedPart(const CompareWindow& base, const CompareWindow& other);

} // namespace npuscope
