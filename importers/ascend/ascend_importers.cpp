#include "ascend/ascend_importers.h"

#include "ascend/db/db_importer.h"
#include "ascend/export/export_importer.h"
#include "ascend/job/job_importer.h"
#include "ascend/mindspore/mindspore_importer.h"
#include "ascend/prof/prof_importer.h"

namespace npuscope {

std::vector<const Importer*> ascendImporters()
{
    return {&mindSporeTimelineImporter, &databaseImporter, &exportImporter, &profImporter, &jobImporter,
            &mindSporeTablesImporter};
}

} // namespace npuscope
