#pragma once

#include "ops/kernel_names.h"
#include "present/table.h"

namespace npuscope {

/// Applies `shortKernelName` to each text of a table. Signatures that would then read alike get the first word
/// in which they differ.
Table withShortNames(Table table);

} // namespace npuscope
