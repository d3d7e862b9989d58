
#include "gpu/tensorflow2.h"
#include "gpu/xplane_reader.h"
#include "io/importer.h"

namespace npuscope {
namespace {

void claimXPlanes(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    const auto planes = takeFiles(files, [](const LooseFile& file) { return looksLikeXPlane(file.head); });
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const Path& path = planes[index].path;
        std::optional<int> rank;
        if (planes.size() > 1 && holdsTensorFlowHosts(path.parent_path()))
            rank = static_cast<int>(index);
        CaptureSource source{.path = path, .family = "xplane", .rank = rank, .files = {path}};
        source.read = [path, rank](const ReadContext& context) {
            CaptureBuilder builder("xplane", path.string(), &context.progress);
            builder.capture().framework = Framework::TensorFlow;
            builder.capture().rank = rank;
            importTensorFlow2(readXPlanes(path, builder), builder);
            return std::move(builder).finish();
        };
        const auto repeats = [json = path.stem().stem().string() + ".trace.json"](const LooseFile& file) {
            return nameOf(file.path).starts_with(json) || nameOf(file.path) == "perfetto_trace.json.gz";
        };
        for (const LooseFile& file : takeFiles(files, repeats))
            source.spareFiles.push_back(file.path);
        sources.push_back(std::move(source));
    }
}

} // namespace

/// The `xplane.pb` of TensorFlow 2 and JAX. It wins over the `trace.json.gz` of the same host.
extern const Importer xplaneImporter{.claimFiles = claimXPlanes};

} // namespace npuscope
