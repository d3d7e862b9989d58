#include "saved/saved_importer.h"

#include "base/parallel.h"
#include "frameworks/pytorch_calls.h"
#include "saved/saved_checks.h"
#include "saved/section_content.h"
#include "saved/sections.h"
#include "saved/view_coding.h"

#include <fstream>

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

/// Files that were saved without the framework have one of the format names of that time.
Framework frameworkOfEarlierFormat(std::string_view format)
{
    if (format.starts_with("tensorflow") || format == "xplane")
        return Framework::TensorFlow;
    if (format.starts_with("mindspore"))
        return Framework::MindSpore;
    if (format == "paddle")
        return Framework::Paddle;
    return format == "kineto" || format == "torch-npu" ? Framework::PyTorch : Framework::Unknown;
}

void takeListedAverages(Capture& capture, std::span<const ListedAverage> listed)
{
    std::map<int, OpTable> byDevice;
    for (const auto& [device, name, type, time] : listed)
        byDevice[device].append(
            {.duration = time, .name = name, .type = type, .unit = Unit::AiCore, .calls = 1});
    for (auto& [id, averages] : byDevice) {
        auto device = std::ranges::lower_bound(capture.devices, id, {}, &Device::id);
        // Format 1 has no device for averages alone. Format 2 repeats them as that device's ops.
        if (device == capture.devices.end() || device->id != id)
            device = capture.devices.insert(device, Device{{.id = id}});
        if (device->ops.holdsTotals())
            device->opsAreAverages = true;
        else
            addAverages(capture, *device, std::move(averages));
    }
}

/// `sections` starts with the capture's own.
DraftPtr readSavedCapture(const Path& file, std::span<const Section> sections, Progress& progress)
{
    auto capture = std::make_shared<Draft>();
    CaptureHead head;
    std::ifstream stream(file, std::ios::binary);
    readSectionInto(stream, sections.front(), &head);
    static_cast<CaptureFacts&>(*capture) = std::move(head.facts);
    if (capture->framework == Framework::Unknown)
        capture->framework = frameworkOfEarlierFormat(capture->format);
    for (const std::string& text : head.texts)
        capture->strings.intern(text);
    requireIntact(capture->strings.size() == head.texts.size() + 1);

    // Each section has an index among the sections with its tag.
    std::map<std::string, std::size_t> counts;
    std::vector<std::size_t> indexInTag;
    for (const Section& section : sections)
        indexInTag.push_back(counts[section.tag]++);
    requireIntact(counts["ARGS"] == 1 && counts["REST"] == 1);
    std::vector<DeviceAndReport> devices(counts["DEVI"]);
    capture->tracks.resize(counts["TRAK"]);
    ArgsBlocks args;
    CaptureRest rest{*capture};
    const auto readSectionAt = [&](std::istream& from, std::size_t index) {
        const Section& section = sections[index];
        progress.advance(section.size);
        const auto read = [&](SectionContent content) {
            readSectionInto(from, section, content, capture->strings.size());
        };
        if (section.tag == "DEVI")
            read(&devices[indexInTag[index]]);
        else if (section.tag == "TRAK")
            read(&capture->tracks[indexInTag[index]]);
        else if (section.tag == "ARGS")
            read(&args);
        else if (section.tag == "REST")
            read(&rest);
        else // A section with an unknown tag is checked too: damage may have changed the tag.
            readSection(from, section);
    };
    // Waking a thread takes longer than reading a digest.
    constexpr std::uint64_t fewBytes = 100'000;
    if (sections.back().offset + sections.back().size - sections.front().offset < fewBytes) {
        for (std::size_t index = 1; index < sections.size(); ++index)
            readSectionAt(stream, index);
    } else {
        forEachInParallel(sections.size() - 1, [&](std::size_t job) {
            std::ifstream own(file, std::ios::binary);
            readSectionAt(own, job + 1);
        });
    }
    for (auto& [device, transfers] : devices) {
        capture->reports[device.id].transfers = std::move(transfers);
        capture->devices.push_back(std::move(device));
    }
    for (ArgsBlock& block : args.blocks)
        capture->args.append(std::move(block));
    takeListedAverages(*capture, rest.averages);
    checkSaved(*capture);
    if (sections.front().version == 1)
        recoverFrameworkInputTypes(*capture);
    return capture;
}

/// `sections` are those before the first capture.
RunExtras readSavedExtras(const Path& file, std::span<const Section> sections)
{
    RunExtras extras;
    std::ifstream stream(file, std::ios::binary);
    for (const Section& section : sections) {
        if (section.tag == "ATTA")
            readSectionInto(stream, section, &extras);
        else
            readSection(stream, section);
    }
    checkSaved(extras);
    return extras;
}

/// `sections` are those of one run, and start with its own.
std::vector<CaptureSource> sourcesOfSavedRun(const Path& file, std::span<const Section> sections)
{
    RunHead run;
    std::ifstream stream(file, std::ios::binary);
    readSectionInto(stream, sections.front(), &run);
    const std::vector<std::optional<int>>& ranks = run.ranks;
    const auto nextCapture = [&](auto from) {
        return std::ranges::find(from, sections.end(), "CAPT", &Section::tag);
    };
    requireIntact(!ranks.empty() && std::ranges::count(sections, "CAPT", &Section::tag) == std::ssize(ranks));

    std::vector<CaptureSource> sources;
    auto first = nextCapture(sections.begin());
    const std::vector head(sections.begin(), first);
    for (const std::optional<int> rank : ranks) {
        const auto last = nextCapture(first + 1);
        sources.push_back(
            {.path = file,
             .family = "saved",
             .rank = rank,
             .files = {file},
             .read =
                 [file, own = std::vector(first, last)](const ReadContext& context) {
                     return refusingDamage(file, [&] { return readSavedCapture(file, own, context.progress); });
                 },
             .saved = SavedPart{std::prev(last)->offset + std::prev(last)->size - first->offset}});
        first = last;
    }
    if (run.digestedBytes) {
        sources.front().digestOrigin = DigestOrigin{*run.digestedBytes, run.digestedState, run.digestedPlace};
        return sources;
    }
    sources.front().saved->runName = run.name;
    sources.front().saved->readExtras = [file, head](const RunOptions&, Progress&) {
        return refusingDamage(file, [&] { return readSavedExtras(file, head); });
    };
    return sources;
}

std::vector<CaptureSource> savedSources(const Path& file)
{
    const std::vector<Section> sections = listSections(file);
    if (sections.front().version < versionWithView)
        return sourcesOfSavedRun(file, sections);

    const auto runCount = static_cast<std::size_t>(std::ranges::count(sections, "RUN ", &Section::tag));
    requireIntact(sections.front().tag == "VIEW");
    std::ifstream stream(file, std::ios::binary);
    const auto view =
        std::make_shared<const SavedView>(decodeView(readSection(stream, sections.front()), runCount));
    const auto nextRun = [&](auto from) {
        return std::ranges::find(from, sections.end(), "RUN ", &Section::tag);
    };
    std::vector<CaptureSource> sources;
    auto first = nextRun(sections.begin());
    // Damage may have changed the tag of a section that is passed over.
    std::for_each(sections.begin() + 1, first, [&](const Section& section) { readSection(stream, section); });
    for (std::size_t run = 0; run < runCount; ++run) {
        const auto last = nextRun(first + 1);
        for (CaptureSource& source : sourcesOfSavedRun(file, {first, last})) {
            source.saved->view = view;
            if (runCount > 1)
                source.saved->runInFile = run;
            sources.push_back(std::move(source));
        }
        first = last;
    }
    return sources;
}

void claimSavedRuns(std::vector<LooseFile>& files, bool openedDirectly, std::vector<CaptureSource>& sources)
{
    std::erase_if(files, [&](const LooseFile& file) {
        if (!file.head.starts_with(savedMagic))
            return false;
        // A hidden `.tmp` file belongs to a writer that is still at work, or was killed.
        if (!openedDirectly && nameOf(file.path).starts_with('.') && file.path.extension() == ".tmp")
            return true;
        try {
            std::ranges::move(capturesOfSavedFile(file.path), std::back_inserter(sources));
        } catch (const InputError& error) {
            sources.push_back({.path = file.path,
                               .family = "saved",
                               .files = {file.path},
                               .read = [error](const ReadContext&) -> DraftPtr { throw InputError(error); }});
        }
        return true;
    });
}

} // namespace

std::vector<CaptureSource> capturesOfSavedFile(const Path& file)
{
    return refusingDamage(file, [&] { return savedSources(file); });
}

/// `.npuscope` files. Each capture in one is a source of its own, so ranks load one at a time.
extern const Importer savedImporter{.claimFiles = claimSavedRuns};

} // namespace npuscope
