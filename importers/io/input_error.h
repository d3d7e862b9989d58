#pragma once

#include "base/message.h"

#include <filesystem>

namespace npuscope {

using Path = std::filesystem::path;

/// A file or folder that cannot be used. The text names the path, the cause and the remedy.
class InputError : public MessageError {
public:
    explicit InputError(Message said) : MessageError(std::move(said)) {}
    /// In the catalogue's text, `{0}` is the path.
    template <class... Arguments>
    InputError(std::string_view id, const Path& path, const Arguments&... arguments)
        : MessageError(Message(id, path.string(), arguments...))
    {
    }
};

} // namespace npuscope
