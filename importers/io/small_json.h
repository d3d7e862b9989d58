#pragma once

#include "io/input_error.h"

#include <memory>
#include <optional>
#include <vector>

namespace npuscope {

/// A small JSON document, read leniently: what is absent, broken or of another type is simply unknown.
/// Paths are JSON pointers, such as "/DeviceInfo/0/id".
class SmallJson {
public:
    /// A larger file is not read.
    static constexpr std::size_t largest = std::size_t{1} << 20;

    explicit SmallJson(std::string_view text = {});
    static SmallJson fromFile(const Path& path);

    bool valid() const;
    /// Returns a string's text, or a number's or flag's spelling. Anything else gives an empty text.
    std::string text(const std::string& pointer) const;
    /// Returns a pointer to each item of an array, or none for anything else.
    std::vector<std::string> items(const std::string& pointer) const;
    /// Returns the `text` of each item of an array, joined by commas.
    std::string joinedItems(const std::string& pointer) const;
    /// Returns the keys of an object, or none for anything else.
    std::vector<std::string> keys(const std::string& pointer) const;

private:
    struct Document;
    std::shared_ptr<const Document> m_document;
};

} // namespace npuscope
