#pragma once

#include "present/table.h"

namespace npuscope {

/// A C++ signature as its function and the few words of its template arguments that say what it does:
/// "MulFunctor, BFloat16 · elementwise_kernel". Any other name stays as it is.
std::string shortKernelName(std::string_view name);

/// Applies `shortKernelName` to each text of a table. Signatures that would then read alike get the first word
/// in which they differ.
Table withShortNames(Table table);

} // namespace npuscope
