#pragma once

/// The address of the constant `name`, which another source file defines as `extern const Type name{...}`.
/// It lets the tables of formats, findings, pages and commands take a new entry in one line, with no header.
/// Use it inside a function of namespace `npuscope`.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses.
#define REGISTERED(Type, name)                                                                                 \
    [] {                                                                                                       \
        extern const Type name;                                                                                \
        return &name;                                                                                          \
    }()
// NOLINTEND(bugprone-macro-parentheses)
