#include "gpu/gpu_importers.h"

#include "gpu/mindspore_gpu.h"
#include "gpu/nsight.h"
#include "gpu/xplane.h"
#include "trace/trace_importer.h"

namespace npuscope {

std::vector<const Importer*> gpuImporters()
{
    return {&mindSporeGpuImporter, &nsightImporter, &xplaneImporter, &traceImporter};
}

} // namespace npuscope
