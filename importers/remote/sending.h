#pragma once

#include <iosfwd>

namespace npuscope {

/// Reads runs on this machine for a program on another, until `requests` ends or the files are better copied.
/// It writes no file.
void sendRuns(std::istream& requests, std::ostream& replies);

} // namespace npuscope
