#include "ascend/ascend_importers.h"

#include "ascend/db_importer.h"
#include "ascend/export_importer.h"
#include "ascend/job_importer.h"
#include "ascend/mindspore_importer.h"
#include "ascend/prof_importer.h"

namespace npuscope {

std::vector<const Importer*> ascendImporters()
{
    return {&mindSporeTimelineImporter, &databaseImporter, &exportImporter, &profImporter, &jobImporter,
            &mindSporeTablesImporter};
}

} // namespace npuscope
