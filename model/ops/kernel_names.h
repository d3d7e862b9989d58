#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// Whether a kernel's name is a C++ signature.
bool isSignature(std::string_view name);

struct SignatureParts {
    std::string_view function;
    /// The words of the template arguments, without namespaces.
    std::vector<std::string_view> words;
};

SignatureParts partsOfSignature(std::string_view name);
std::string shortFormOf(const SignatureParts& parts);

/// A C++ signature as its function and the few words of its template arguments that say what it does:
/// "MulFunctor, BFloat16 · elementwise_kernel". Any other name stays as it is.
std::string shortKernelName(std::string_view name);

} // namespace npuscope
