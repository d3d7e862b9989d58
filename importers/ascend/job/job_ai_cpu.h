#pragma once

#include "ascend/job/job_descriptors.h"

namespace npuscope {

/// One run that the AI CPU itself recorded.
struct AiCpuRecord {
    TimeRange range;
    /// The name is `None` if the record does not say what ran.
    StringId name{};
    const Descriptor* descriptor = nullptr;
};

/// Reads the binary form and the text form.
std::vector<AiCpuRecord> readAiCpuRecords(const JobFolder& job, const Descriptors& descriptors, TickClock clock,
                                          CaptureBuilder& builder);

} // namespace npuscope
