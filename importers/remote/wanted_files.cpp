#include "remote/wanted_files.h"

#include "ascend/export/export_files.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "io/text_source.h"
#include "registry.h"

#include <set>

namespace npuscope {
namespace {

/// The importers take names as text that is valid.
Path asLocalName(std::string_view path)
{
    return decodeText(path);
}

bool isOfOtherProgram(std::string_view path)
{
    static const Pattern other(
        R"((?i)\.(?:pt|pth|ckpt|safetensors|onnx|om|air|mindir|gguf|npy|npz|h5|so|o|a|py|pyc|whl|jpe?g|png|bmp|mp4|wav|flac|parquet|arrow|tfrecords?|mindrecord)\z|(?:model|optim|weight|document)[^/]*\.bin\z|/core\.\d+\z)");
    return other.isFoundIn(path);
}

bool isNamedAsBundle(std::string_view path)
{
    static const Pattern bundle(R"((?i)\.(?:zip|7z|tgz|tar|tar\.\w+)\z)");
    return bundle.isFoundIn(path);
}

bool holdsOps(std::string_view path)
{
    const std::optional<ExportName> name = parseExportName(asLocalName(path));
    return name && (name->kind == ExportKind::OpTable || name->kind == ExportKind::Trace);
}

/// Whether the file is what the profiler made an export from. `exports` are the folders of exports with ops.
bool isSuperseded(const ListedFile& file, const std::set<std::string>& exports)
{
    constexpr std::uint64_t mostSettingsBytes = 1 << 20;
    static const Pattern raw(R"(\A(?:FRAMEWORK/|(?:PROF_[^/]*/)?(?:host|device_\d+)/(?:data|sqlite)/))");
    for (std::size_t slash = file.path.find('/'); slash != std::string::npos;
         slash = file.path.find('/', slash + 1)) {
        const std::string folder = file.path.substr(0, slash + 1);
        const std::string_view rest = std::string_view(file.path).substr(slash + 1);
        const bool isOfFramework = exports.contains(folder + "ASCEND_PROFILER_OUTPUT");
        if ((isOfFramework || exports.contains(folder + "mindstudio_profiler_output")) && raw.isFoundIn(rest))
            return true;
        if (isOfFramework && rest.starts_with("PROF_") && file.bytes > mostSettingsBytes)
            return true;
    }
    return false;
}

} // namespace

std::string parentOnServer(const std::string& path)
{
    return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::vector<ListedFile> wantedFiles(std::vector<ListedFile> files)
{
    std::set<std::string> exports;
    bool hasCapture = false;
    for (const ListedFile& file : files) {
        if (file.bytes > 0 && holdsOps(file.path))
            exports.insert(parentOnServer(file.path));
        if (!isNamedAsBundle(file.path))
            hasCapture = hasCapture || holdsOps(file.path) || contains(file.path, ".slice_") ||
                         contains(file.path, ".pt.trace.json");
    }
    // An archive is opened only where nothing else is found.
    std::erase_if(files, [&](const ListedFile& file) {
        return isOfOtherProgram(file.path) || (hasCapture && isNamedAsBundle(file.path)) ||
               isSuperseded(file, exports);
    });
    return files;
}

std::string captureAround(const std::string& path, bool isFolder)
{
    // Any folder may have one of these names, so they lead to the folder above only if that is a profiler's.
    static const Pattern common(R"(/(?:data|host|summary|timeline)\z)");
    static const Pattern ofProfiler(R"((?i)/(?:PROF_|JOB|device_\d)|profiler|_ascend_)");
    if (!isPartOfCapture(asLocalName(path), isFolder))
        return path;
    std::string top = parentOnServer(path);
    while (top != "/" && isPartOfCapture(asLocalName(top), true))
        top = parentOnServer(top);
    if (isFolder && common.isFoundIn(path) &&
        !ofProfiler.isFoundIn(std::string_view(path).substr(top.rfind('/'))))
        return path;
    return top;
}

} // namespace npuscope
