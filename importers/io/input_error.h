#pragma once

#include "present/catalogue.h"

#include <filesystem>
#include <stdexcept>

namespace npuscope {

using Path = std::filesystem::path;

/// A file or folder that cannot be used. The text names the path, the cause and the remedy.
class InputError : public std::runtime_error {
public:
    /// In the catalogue's text, `{0}` is the path.
    template <class... Arguments>
    InputError(std::string_view id, const Path& path, const Arguments&... arguments)
        : std::runtime_error(word(id, path.string(), arguments...))
    {
    }
};

} // namespace npuscope
