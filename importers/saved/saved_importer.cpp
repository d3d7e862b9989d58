
#include "base/parallel.h"
#include "io/importer.h"
#include "saved/attachment_fields.h"

namespace npuscope {
namespace {

template <class Read>
auto refusingDamage(const Path& file, Read read)
{
    try {
        return read();
    } catch (const DamagedSave&) {
        throw InputError("error.saved-damaged", file);
    }
}

void checkReferences(const Capture& capture)
{
    const auto isValid = [&](SliceRef ref) {
        return !ref || (ref.track < capture.tracks.size() && ref.row < capture.tracks[ref.track].slices.size());
    };
    for (const Device& device : capture.devices) {
        for (Row row = 0; row < device.ops.size(); ++row)
            Codec<true>::require(isValid(device.ops.launch[row]) && isValid(device.ops.runtimeCall[row]) &&
                                 isValid(device.ops.frameworkCall[row]));
    }
    for (const Flow& flow : capture.flows)
        Codec<true>::require(std::max(flow.fromTrack, flow.toTrack) < capture.tracks.size());
}

/// `sections` starts with the capture's own.
NewCapture readSavedCapture(const Path& file, std::span<const Section> sections, Progress& progress)
{
    auto capture = std::make_shared<Capture>();
    std::vector<std::string> texts;
    Codec<true>(readSection(file, sections.front()), 1)(static_cast<CaptureFacts&>(*capture), texts);
    for (const std::string& text : texts)
        capture->strings.intern(text);
    Codec<true>::require(capture->strings.size() == texts.size() + 1);

    // Each section's place among those with its tag.
    std::map<std::string, std::size_t> counts;
    std::vector<std::size_t> places;
    for (const Section& section : sections)
        places.push_back(counts[section.tag]++);
    Codec<true>::require(counts["ARGS"] == 1 && counts["REST"] == 1);
    capture->devices.resize(counts["DEVI"]);
    capture->tracks.resize(counts["TRAK"]);
    std::vector<ArgsBlock> args;
    forEachInParallel(sections.size() - 1, [&](std::size_t before) {
        const Section& section = sections[before + 1];
        progress.advance(section.size);
        // One with an unknown tag is checked too: damage may have changed the tag.
        Codec<true> codec(readSection(file, section), capture->strings.size());
        if (section.tag == "DEVI")
            codec(capture->devices[places[before + 1]]);
        else if (section.tag == "TRAK")
            codec(capture->tracks[places[before + 1]]);
        else if (section.tag == "ARGS")
            codec(args);
        else if (section.tag == "REST")
            transferRest(codec, *capture);
    });
    for (ArgsBlock& block : args)
        capture->args.append(std::move(block));
    checkReferences(*capture);
    return capture;
}

/// `sections` are those before the first capture. Of several files, the first with attachments gives them.
void restoreRun(const Path& file, std::span<const Section> sections, const std::string& name, Run& run)
{
    if (run.path == file.string())
        run.name = name;
    for (const Section& section : sections) {
        Codec<true> codec(readSection(file, section), 1);
        if (section.tag != "ATTA")
            continue;
        Run saved;
        codec(saved.options, saved.failures, saved.attachments);
        run.options = saved.options.overriddenBy(run.options);
        run.failures.insert(run.failures.end(), saved.failures.begin(), saved.failures.end());
        if (run.attachments.empty())
            run.attachments = std::move(saved.attachments);
    }
}

std::vector<CaptureSource> savedSources(const Path& file)
{
    const std::vector<Section> sections = listSections(file);
    std::string name;
    std::vector<std::optional<int>> ranks;
    Codec<true>(readSection(file, sections.front()), 1)(name, ranks);
    const auto nextCapture = [&](auto from) {
        return std::ranges::find(from, sections.end(), "CAPT", &Section::tag);
    };
    Codec<true>::require(!ranks.empty() &&
                         std::ranges::count(sections, "CAPT", &Section::tag) == std::ssize(ranks));

    std::vector<CaptureSource> sources;
    auto first = nextCapture(sections.begin());
    const auto restore = [file, name, head = std::vector(sections.begin(), first)](Run& run) {
        refusingDamage(file, [&] { restoreRun(file, head, name, run); });
    };
    for (const std::optional<int> rank : ranks) {
        const auto last = nextCapture(first + 1);
        sources.push_back({.path = file,
                           .family = "saved",
                           .rank = rank,
                           .files = {file},
                           .read =
                               [file, own = std::vector(first, last)](Progress& progress) {
                                   return refusingDamage(file,
                                                         [&] { return readSavedCapture(file, own, progress); });
                               },
                           .restore = restore});
        first = last;
    }
    return sources;
}

void claimSavedRuns(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    std::erase_if(files, [&](const LooseFile& file) {
        if (!file.head.starts_with(savedMagic))
            return false;
        try {
            std::ranges::move(refusingDamage(file.path, [&] { return savedSources(file.path); }),
                              std::back_inserter(sources));
        } catch (const InputError& error) {
            sources.push_back({.path = file.path,
                               .family = "saved",
                               .files = {file.path},
                               .read = [error](Progress&) -> NewCapture { throw InputError(error); }});
        }
        return true;
    });
}

} // namespace

/// `.npuscope` files. Each capture in one is a source of its own, so ranks load one at a time.
extern const Importer savedImporter{.claimFiles = claimSavedRuns};

} // namespace npuscope
