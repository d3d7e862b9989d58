#pragma once

#include "memory/growth.h"
#include "memory/memory_owners.h"
#include "present/table.h"
#include "questions/lacks.h"

namespace npuscope {

/// The subject's own device, if its memory was recorded, and then the devices of the run's snapshots, which may
/// be of another rank or moment. They point into the subject.
std::vector<MemorySource> memorySourcesOf(const Subject& subject);

struct MemoryRequest {
    /// Without one, it is the best kind that the source records.
    std::optional<OwnerKind> by{};
    /// The index in `memorySourcesOf`. Without one, it is the first source that records that kind.
    std::optional<std::size_t> source{};
    /// Only the sources of the device with this id are considered.
    std::optional<int> device{};
    /// Without one, it is the peak.
    std::optional<Nanos> moment{};
    /// The snapshots then come before the profile.
    bool prefersSnapshot = false;
};

/// Something that was seen in the memory, and what to do about it.
struct MemoryAdvice {
    Message because;
    /// For a failed allocation, it has the figures of that moment instead.
    Message remedy;
};

/// What holds the memory.
struct MemoryAnswer {
    /// It keeps the source alive.
    Subject subject;
    MemorySource source;
    MemoryOwners owners;
    MemoryGrowth growth;
    /// What the bytes of `owners` count, as JSON spells it.
    std::string_view measure{};
    Message headline;
    /// A failed allocation comes first, then a large growth, then what can be changed, the largest first.
    std::vector<MemoryAdvice> advice;
    std::vector<Message> remarks;
    Table table;
};

/// Throws `LackError` if no source has memory, or none has that kind of owner.
MemoryAnswer askMemory(const Subject& subject, const MemoryRequest& request);

/// How the peaks of two runs differ.
struct MemoryDifference {
    OwnerKind by = OwnerKind::Operator;
    std::string_view measure;
    std::array<std::int64_t, 2> bytes{};
    Message headline;
    /// Whole sentences on what limits the comparison.
    std::vector<Message> remarks;
    Table table;
};

/// The kinds of owner by which the two can be compared, with the best first. A snapshot is never set beside a
/// profile, since one counts requested bytes and the other allocated ones.
std::vector<OwnerKind> commonOwnerKinds(const std::array<Subject, 2>& sides);

/// Throws `LackError` if the two cannot be compared in that way. It goes by the kind and the device of
/// `request`.
MemoryDifference askMemoryDifference(const std::array<Subject, 2>& sides, const MemoryRequest& request);

} // namespace npuscope
