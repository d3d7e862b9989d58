#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// Whether a kernel's name is a C++ signature, mangled or not, or a long list of a generator's settings.
bool hasShortForm(std::string_view name);

/// The words of a signature's template arguments, without namespaces, or the settings of a generated name.
std::vector<std::string> wordsOfKernelName(std::string_view name);

/// A C++ signature as its function and the few words of its template arguments that say what it does:
/// "MulFunctor, BFloat16 · elementwise_kernel". A generated name as its first words and its tile:
/// "Cijk_Alik_Bljk_BBS…MT256x32x64". Any other name stays as it is.
std::string shortKernelName(std::string_view name);

} // namespace npuscope
