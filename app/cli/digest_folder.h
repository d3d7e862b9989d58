#pragma once

#include "io/importer.h"

namespace npuscope {

DigestOrigin originOf(const CaptureSource& source);

/// Whether the capture stands for a rank that could not be read, and holds only the reason.
bool isFailureRecord(const Capture& digest);

/// The folder that `reduce` writes to. It guards the digests that are there already. All of it throws
/// `OutputError`.
class DigestFolder {
public:
    /// Creates the folder.
    explicit DigestFolder(Path folder);

    struct Entry {
        Path file;
        /// The digest is null if there is no file, or only a damaged one.
        CapturePtr digest{};
        DigestOrigin origin{};

        /// Whether it was made from files in that state, and all of them could be read.
        bool isCurrent(const DigestOrigin& now) const;
    };

    /// Throws if the rank's file is there and is no digest that this release can read.
    Entry entryOf(std::size_t rank) const;

    /// Returns false and keeps the entry if that is whole and `digest` is not. Throws if the entry or the
    /// folder is of another job.
    bool store(const Entry& entry, const Capture& digest, const DigestOrigin& origin);

private:
    void refuseOtherJob(const Capture& digest);

    Path m_folder;
    bool m_isOfSameJob = false;
};

} // namespace npuscope
