#include "text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <stdexcept>

namespace npuscope {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PCRE2_SPTR bytesOf(std::string_view text)
{
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

} // namespace

struct Pattern::Compiled {
    Owned<pcre2_code> code;
    Owned<pcre2_match_context> limits;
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
    // Where machine code cannot be generated, the interpreter does the same work.
    pcre2_jit_compile(compiled.code.get(), PCRE2_JIT_COMPLETE);
    m_compiled = std::make_shared<const Compiled>(std::move(compiled));
}

bool Pattern::isFoundIn(std::string_view text) const
{
    const Owned<pcre2_match_data> match(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    return pcre2_match(m_compiled->code.get(), bytesOf(text), text.size(), 0, 0, match.get(),
                       m_compiled->limits.get()) >= 0;
}

} // namespace npuscope
