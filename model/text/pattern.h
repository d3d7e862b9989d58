#pragma once

#include <memory>
#include <string_view>

namespace npuscope {

/// A regular expression with a limit on its work, so that no text can hang it or overflow the stack.
class Pattern {
public:
    /// Throws `std::invalid_argument`.
    explicit Pattern(std::string_view expression);

    /// False, too, if the limit is reached. Safe to call from several threads.
    bool isFoundIn(std::string_view text) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> m_compiled;
};

} // namespace npuscope
