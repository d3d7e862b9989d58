#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

namespace npuscope {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PCRE2_SPTR bytesOf(std::string_view text)
{
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

/// One for each thread: a log is searched millions of times, and allocating would cost more than matching.
pcre2_match_data* lastMatch()
{
    thread_local const Owned<pcre2_match_data> match(
        pcre2_match_data_create(std::tuple_size_v<Pattern::Groups>, nullptr), pcre2_match_data_free);
    return match.get();
}

} // namespace

struct Pattern::Compiled {
    Owned<pcre2_code> code;
    Owned<pcre2_match_context> limits;
    bool isMachineCode = false;

    int match(std::string_view text) const
    {
        const auto matcher = isMachineCode ? pcre2_jit_match : pcre2_match;
        return matcher(code.get(), bytesOf(text), text.size(), 0, 0, lastMatch(), limits.get());
    }
};

Pattern::Pattern(std::string_view expression)
{
    int error = 0;
    PCRE2_SIZE offset = 0;
    Compiled compiled{
        {pcre2_compile(bytesOf(expression), expression.size(), 0, &error, &offset, nullptr), pcre2_code_free},
        {pcre2_match_context_create(nullptr), pcre2_match_context_free}};
    if (!compiled.code) {
        std::array<PCRE2_UCHAR, 256> message{};
        pcre2_get_error_message(error, message.data(), message.size());
        throw std::invalid_argument(reinterpret_cast<const char*>(message.data()));
    }
    pcre2_set_match_limit(compiled.limits.get(), 1'000'000);
    pcre2_set_heap_limit(compiled.limits.get(), 64 << 10);
    // Where machine code cannot be generated, the interpreter does the same work.
    pcre2_jit_compile(compiled.code.get(), PCRE2_JIT_COMPLETE);
    std::size_t codeSize = 0;
    std::uint32_t options = 0;
    pcre2_pattern_info(compiled.code.get(), PCRE2_INFO_JITSIZE, &codeSize);
    pcre2_pattern_info(compiled.code.get(), PCRE2_INFO_ALLOPTIONS, &options);
    // Calling the code directly skips the check of the text that a `(*UTF)` pattern needs.
    compiled.isMachineCode = codeSize > 0 && (options & PCRE2_UTF) == 0;
    m_compiled = std::make_shared<const Compiled>(std::move(compiled));
}

bool Pattern::isFoundIn(std::string_view text) const
{
    return m_compiled->match(text) >= 0;
}

Pattern::Outcome Pattern::search(std::string_view text, Groups& groups) const
{
    const int result = m_compiled->match(text);
    if (result < 0)
        return result == PCRE2_ERROR_NOMATCH ? Outcome::NotFound : Outcome::GaveUp;
    const std::size_t count = result == 0 ? groups.size() : static_cast<std::size_t>(result);
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(lastMatch());
    for (std::size_t index = 0; index < count; ++index, bounds += 2) {
        const bool isSet = bounds[0] != PCRE2_UNSET && bounds[0] <= bounds[1];
        groups[index] = isSet ? text.substr(bounds[0], bounds[1] - bounds[0]) : std::string_view();
    }
    std::ranges::fill(std::span(groups).subspan(count), std::string_view());
    return Outcome::Found;
}

std::size_t Pattern::groupCount() const
{
    std::uint32_t count = 0;
    pcre2_pattern_info(m_compiled->code.get(), PCRE2_INFO_CAPTURECOUNT, &count);
    return count;
}

} // namespace npuscope
