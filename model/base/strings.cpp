#include "base/strings.h"

namespace npuscope {

std::string lowered(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), toLower);
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1))
        parts.push_back(text.substr(0, at));
    parts.push_back(text);
    return parts;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;
         text.remove_prefix(at + from.size()))
        result.append(text.substr(0, at)).append(to);
    return result.append(text);
}

bool naturalLess(std::string_view a, std::string_view b)
{
    while (!a.empty() && !b.empty()) {
        std::size_t length = 1;
        if (isDigit(a.front()) && isDigit(b.front())) {
            length = digitsAfter(a, "").size();
            if (const std::size_t other = digitsAfter(b, "").size(); length != other)
                return length < other;
        }
        if (const int order = a.substr(0, length).compare(b.substr(0, length)); order != 0)
            return order < 0;
        a.remove_prefix(length);
        b.remove_prefix(length);
    }
    return a.size() < b.size();
}

} // namespace npuscope
