#pragma once

#include <string>
#include <string_view>

namespace npuscope {

/// Appends a piece of a Chinese sentence, and spaces the seam as Chinese is written: no space between two
/// Chinese characters or beside Chinese punctuation, and one between a Chinese character and a Latin letter or
/// a digit. A catalogue cannot know this, since one gap may hold "MatMul" or "矩阵乘".
void appendChinese(std::string& text, std::string_view piece);

} // namespace npuscope
