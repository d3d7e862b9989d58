#pragma once

#include "io/input_error.h"

#include <istream>
#include <vector>

namespace npuscope {

// The frame of a `.npuscope` file. docs/saved-runs.md describes it.

inline constexpr std::string_view savedMagic = "\x89npuscope\r\n\x1a";
/// A file of one run keeps the earlier version, which more releases read.
inline constexpr std::uint32_t versionOfOneRun = 2;
/// A file of this version starts with a view, and may hold several runs. No later version is read.
inline constexpr std::uint32_t versionWithView = 3;

/// Thrown without a path by whatever finds a saved file inconsistent.
struct DamagedSave : std::exception {};

inline void requireIntact(bool holds)
{
    if (!holds)
        throw DamagedSave();
}

std::string savedHeader(std::uint32_t version = versionOfOneRun);
/// `tag` has four letters.
std::string packSection(std::string_view tag, std::string_view content);

struct Section {
    std::string tag;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// The format version of the whole file.
    std::uint32_t version = versionOfOneRun;
};

/// Lists all sections up to the closing one. Throws `InputError` if the file is cut off or of a later version.
std::vector<Section> listSections(const Path& file);
/// Throws `DamagedSave` if the checksum fails.
std::string readSection(std::istream& file, const Section& section);

} // namespace npuscope
