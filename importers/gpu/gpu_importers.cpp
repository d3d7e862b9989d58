#include "gpu/gpu_importers.h"

#include "trace/trace_importer.h"

namespace npuscope {

std::vector<const Importer*> gpuImporters()
{
    return {&traceImporter};
}

} // namespace npuscope
