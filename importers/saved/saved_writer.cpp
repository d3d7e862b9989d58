#include "saved/saved_writer.h"

#include "base/parallel.h"
#include "saved/attachment_fields.h"

namespace npuscope {
namespace {

template <class... Values>
std::string sectionOf(std::string_view tag, const Values&... values)
{
    Codec<false> codec;
    codec(values...);
    return packSection(tag, codec.content());
}

/// While reading, speed set the size of a block and its level. A file is worth more effort.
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

void writeCapture(const Capture& capture, Progress& progress, const ByteSink& sink)
{
    std::vector<std::string> texts;
    for (std::size_t id = 1; id < capture.strings.size(); ++id)
        texts.emplace_back(capture.strings[static_cast<StringId>(id)]);
    sink(sectionOf("CAPT", static_cast<const CaptureFacts&>(capture), texts));
    sink(sectionOf("ARGS", tightened(capture.args.blocks(), progress)));
    Codec<false> rest;
    transferRest(rest, const_cast<Capture&>(capture));
    sink(packSection("REST", rest.content()));

    const std::size_t devices = capture.devices.size();
    std::vector<std::string> sections(devices + capture.tracks.size());
    forEachInParallel(sections.size(), [&](std::size_t index) {
        progress.stopIfCancelled();
        sections[index] = index < devices ? sectionOf("DEVI", capture.devices[index])
                                          : sectionOf("TRAK", capture.tracks[index - devices]);
    });
    std::ranges::for_each(sections, sink);
}

} // namespace

void writeSavedRun(const Run& run, const RunSource& source, Progress& progress, const ByteSink& sink)
{
    std::vector<std::optional<int>> ranks;
    ranks.reserve(run.captures.size());
    for (const CapturePtr& capture : run.captures)
        ranks.push_back(capture->rank || capture->devices.empty() ? capture->rank
                                                                  : capture->devices.front().rank);
    sink(savedHeader());
    sink(sectionOf("RUN ", run.name, ranks));
    sink(sectionOf("ATTA", run.options, run.failures, run.attachments));
    for (const CapturePtr& capture : run.captures)
        writeCapture(*wholeCapture(capture, source, progress, run.options), progress, sink);
    sink(packSection("END ", {}));
}

} // namespace npuscope
