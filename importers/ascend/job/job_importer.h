#pragma once

#include "ascend/common/device_info.h"
#include "ascend/job/job_streams.h"
#include "discovery/importer.h"

namespace npuscope {

/// Raw JOB folders, as the collector of 2020 to 2022 left them. Reading needs no vendor toolkit.
extern const Importer jobImporter;

} // namespace npuscope
