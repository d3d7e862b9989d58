// What the benchmark measures npuscope against: one pass of a general JSON parser that keeps nothing.

#include "trace/strict_parser.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>

int main(int argc, char** argv)
try {
    if (argc != 2) {
        std::cout << npuscope::StrictParser::implementation() << '\n';
        return 0;
    }
    std::ifstream file(argv[1], std::ios::binary);
    // The handler that `accept` uses does nothing for each event of the SAX pass.
    return nlohmann::json::accept(file) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
