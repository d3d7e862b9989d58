#pragma once

#include "io/byte_source.h"
#include "io/digest_origin.h"
#include "io/folder.h"
#include "io/read_context.h"
#include "store/draft.h"
#include "store/saved_view.h"

#include <algorithm>
#include <functional>

namespace npuscope {

/// What only a capture in a saved run has, or one that a server sends in that form.
struct SavedPart {
    /// The bytes that the capture takes of its file.
    std::uint64_t bytes = 0;
    /// Only the first capture of a saved run has the run's name and extras.
    std::string runName{};
    std::function<RunExtras(const RunOptions&, Progress&)> readExtras{};
    /// The view that the file was saved with, or null.
    std::shared_ptr<const SavedView> view{};
    /// In a file of several runs, the index of the capture's run.
    std::optional<std::size_t> runInFile{};
};

/// A capture that was found but not read yet.
struct CaptureSource {
    /// The capture's folder or file.
    Path path;
    /// Only captures of one family can be ranks of one run.
    std::string family;
    std::optional<int> rank;
    /// The files that `read` goes through.
    std::vector<Path> files;
    /// The files of a candidate that was passed over. `read` may still turn to them.
    std::vector<Path> spareFiles{};
    /// Throws `InputError` and `Cancelled`.
    std::function<DraftPtr(const ReadContext&)> read;
    /// A cheaper candidate that has the same ops, or null if there is none.
    std::shared_ptr<const CaptureSource> preview{};
    /// The trace that the ops come from, if there is just one and no op table.
    std::optional<Path> loneTrace{};
    /// The capture's digest, where that is far cheaper to get. It is null for a file of this machine.
    std::shared_ptr<const CaptureSource> digest{};
    /// Whether this was derived from the captures in the folder above it, which take its place if they are
    /// there.
    bool sumsUpRanksBeside = false;
    std::optional<SavedPart> saved{};
    /// Only a digest has this. The rank's own capture takes its place.
    std::optional<DigestOrigin> digestOrigin{};

    /// The amount by which `read` advances the progress.
    std::uint64_t bytes() const { return saved ? saved->bytes : sizeOf(files); }
    const CaptureSource& candidateFor(const ReadChoice& choice) const
    {
        if (choice.isDigest && digest)
            return *digest;
        return choice.isPreview && preview ? *preview : *this;
    }
};

/// A file outside any capture's folder, with the start of its text to recognise it by.
struct LooseFile {
    static constexpr std::size_t headBytes = std::size_t{32} << 10;
    /// A folder of data can hold a million files, so little is kept of those that are no text.
    static constexpr std::size_t binaryHeadBytes = 128;

    Path path;
    std::string head;
    bool binary = false;
};

/// Takes the files that pass `test` out of `files`, and returns them in their order.
std::vector<LooseFile> takeFiles(std::vector<LooseFile>& files, const auto& test)
{
    const auto taken = std::ranges::stable_partition(files, std::not_fn(test));
    std::vector<LooseFile> result(std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end()));
    files.erase(taken.begin(), taken.end());
    return result;
}

/// How one format is recognised. Any function may be null.
struct Importer {
    /// Returns the capture that `folder` is, with all below it.
    std::optional<CaptureSource> (*claimFolder)(const Folder& folder) = nullptr;
    /// Moves the files it reads out of `files`, all of one folder, and adds their captures to `sources`.
    /// A file that the user named may be claimed on less evidence, to get a better error from reading it.
    std::function<void(std::vector<LooseFile>& files, bool openedDirectly, std::vector<CaptureSource>& sources)>
        claimFiles;
    /// Whether opening this folder, or this file, means opening the capture that it lies in.
    bool (*isPartOfCapture)(const Path& path, bool isFolder) = nullptr;
    /// Returns the file to read in place of one that the user named, or that file itself if there is no other.
    Path (*fileToRead)(const Path& named) = nullptr;
};

} // namespace npuscope
