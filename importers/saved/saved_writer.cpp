#include "saved/saved_writer.h"

#include "base/masking.h"
#include "base/parallel.h"
#include "saved/section_content.h"
#include "saved/sections.h"
#include "saved/view_coding.h"

#include <fmt/format.h>
#include <set>

namespace npuscope {
namespace {

template <class Content>
std::string sectionOf(std::string_view tag, const Content& content)
{
    // One list of fields serves reading and writing, so it takes nothing as const.
    return packSection(tag, encodeSection(const_cast<Content*>(&content)));
}

/// Joins blocks of arguments and compresses them harder. Their size and level were chosen for speed while
/// reading, but a file is worth more effort. The entries are masked on the way.
std::vector<ArgsBlock> tightened(std::span<const ArgsBlock> blocks, Progress& progress)
{
    std::vector<std::span<const ArgsBlock>> groups;
    std::size_t inGroup = 0;
    for (const ArgsBlock& block : blocks) {
        if (groups.empty() || inGroup > std::size_t{1} << 20 || block.keys != groups.back().front().keys) {
            groups.emplace_back(&block, std::size_t{0});
            inGroup = 0;
        }
        groups.back() = {groups.back().data(), groups.back().size() + 1};
        inGroup += unpackedSize(block);
    }
    std::vector<ArgsBlock> joined(groups.size());
    forEachInParallel(groups.size(), [&](std::size_t index) {
        progress.stopIfCancelled();
        joined[index] = joinBlocks(groups[index], groups.size() <= 16 ? 17 : 5);
    });
    return joined;
}

/// Returns the masked texts of the pool from id 1. Texts that masking makes equal get a number, since each id
/// must have a text of its own.
std::vector<std::string> maskedTexts(const StringPool& strings)
{
    std::vector<std::string> texts;
    std::set<std::string> changed;
    std::map<std::string, int> lastNumbers;
    for (std::size_t id = 1; id < strings.size(); ++id) {
        const std::string_view original = strings[static_cast<StringId>(id)];
        const std::string safe = masked(original);
        std::string& text = texts.emplace_back(safe);
        if (safe == original)
            continue;
        while (strings.find(text) != StringId::None || !changed.insert(text).second)
            text = fmt::format("{} #{}", safe, ++lastNumbers.try_emplace(safe, 1).first->second);
    }
    return texts;
}

void writeCapture(const Capture& capture, Progress& progress, const ByteSink& sink)
{
    sink(sectionOf("CAPT", CaptureHead{capture, maskedTexts(capture.strings)}));
    sink(sectionOf("ARGS", ArgsBlocks{tightened(capture.args.blocks(), progress)}));
    sink(sectionOf("REST", CaptureRest{const_cast<Capture&>(capture)}));

    const std::size_t devices = capture.devices.size();
    std::vector<std::string> sections(devices + capture.tracks.size());
    forEachInParallel(sections.size(), [&](std::size_t index) {
        progress.stopIfCancelled();
        if (index < devices)
            sections[index] = sectionOf("DEVI", capture.devices[index]);
        else
            sections[index] = sectionOf("TRAK", capture.tracks[index - devices]);
    });
    std::ranges::for_each(sections, sink);
}

void writeSectionsOfRun(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink)
{
    std::vector<std::optional<int>> ranks;
    ranks.reserve(run.captures.size());
    std::map<std::size_t, std::optional<int>> ofFirstDevice;
    for (const RankPtr& rank : run.ranks)
        ofFirstDevice.try_emplace(rank->key.capture, rank->device.rank);
    for (const auto& capture : run.captures)
        ranks.push_back(capture->rank ? capture->rank : ofFirstDevice[capture->index]);
    sink(sectionOf("RUN ", RunHead{run.name, ranks}));
    sink(sectionOf("ATTA", static_cast<const RunExtras&>(run)));
    for (const auto& capture : run.captures)
        writeCapture(*read(*capture), progress, sink);
}

void writeLoneCapture(const RunHead& head, const Capture& capture, Progress& progress, const ByteSink& sink)
{
    sink(savedHeader());
    sink(sectionOf("RUN ", head));
    writeCapture(capture, progress, sink);
    sink(packSection("END ", {}));
}

} // namespace

void writeSavedRun(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink)
{
    sink(savedHeader());
    writeSectionsOfRun(run, read, progress, sink);
    sink(packSection("END ", {}));
}

void writeSavedView(const SavedView& view, std::span<const RunToSave> runs, Progress& progress,
                    const ByteSink& sink)
{
    sink(savedHeader(versionWithView));
    sink(packSection("VIEW", encodeView(view)));
    for (const auto& [run, read] : runs)
        writeSectionsOfRun(run, read, progress, sink);
    sink(packSection("END ", {}));
}

void writeSavedCapture(const Capture& capture, Progress& progress, const ByteSink& sink)
{
    writeLoneCapture(RunHead{{}, {capture.rank}}, capture, progress, sink);
}

void writeDigest(const Capture& digest, const DigestOrigin& origin, Progress& progress, const ByteSink& sink)
{
    writeLoneCapture(RunHead{{}, {digest.rank}, origin.bytes, origin.state, origin.place}, digest, progress,
                     sink);
}

} // namespace npuscope
