#pragma once

#include "saved/sections.h"
#include "store/attachments.h"
#include "store/draft.h"

#include <variant>

namespace npuscope {

// What each section of a saved run holds. docs/saved-runs.md describes both versions of the format.

struct RunHead {
    std::string name;
    /// The rank of each capture.
    std::vector<std::optional<int>> ranks;
    /// The size of the files that a digest was made from. Only a digest has it.
    std::optional<std::uint64_t> digestedBytes{};
    /// These two are the hashes of `DigestOrigin`.
    std::uint64_t digestedState = 0;
    std::uint64_t digestedPlace = 0;
};

struct CaptureHead {
    CaptureFacts facts;
    /// The string pool, from id 1.
    std::vector<std::string> texts;
};

struct ArgsBlocks {
    std::vector<ArgsBlock> blocks;
};

/// The mean time of one graph node in a step, as files held it before averages became rows of their device.
struct ListedAverage {
    int device = 0;
    StringId name{};
    StringId type{};
    Nanos time = 0;
};

/// The parts of a capture that belong to no other section.
struct CaptureRest {
    Capture& capture;
    std::vector<ListedAverage> averages{};
};

struct DeviceAndReport {
    Device device;
    /// Only format 1 has transfers that are not joined to the collectives.
    std::vector<Transfer> transfers;
};

/// What a section is read into.
using SectionContent = std::variant<RunHead*, RunExtras*, CaptureHead*, ArgsBlocks*, CaptureRest*, Device*,
                                    DeviceAndReport*, Track*>;

/// Leaves `content` as it is, and masks the texts that it writes.
std::string encodeSection(SectionContent content);

/// Both throw `DamagedSave`, also for a `StringId` that is not below `stringCount`.
void decodeSection(std::string_view bytes, std::size_t stringCount, SectionContent content);
void decodeVersion1Section(std::string_view bytes, std::size_t stringCount, SectionContent content);
/// Reads a section of either version and decodes it. Throws `DamagedSave`.
void readSectionInto(std::istream& file, const Section& section, SectionContent content,
                     std::size_t stringCount = 1);

} // namespace npuscope
