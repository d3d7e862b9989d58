#include "ascend/ascend_importers.h"

#include "ascend/export_importer.h"
#include "ascend/job_importer.h"

namespace npuscope {

std::vector<const Importer*> ascendImporters()
{
    return {&exportImporter, &jobImporter};
}

} // namespace npuscope
