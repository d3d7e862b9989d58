#pragma once

#include "ascend/job/job_streams.h"

namespace npuscope {

/// Collects the tensors of one side of an op.
class TensorListBuilder {
public:
    void add(std::string_view shape, std::string_view type, std::string_view format);
    TensorList intern(StringPool& strings) const;

private:
    std::string m_shapes;
    std::string m_types;
    std::string m_formats;
    bool m_empty = true;
};

/// Adds the 44-byte tensor at `offset` to the inputs or the outputs.
void addTensorOfRecord(Record record, std::size_t offset, std::array<TensorListBuilder, 2>& sides,
                       bool isOfRawProf = false);

struct NodeTensors {
    /// Only graph lines give the op's type.
    StringId type{};
    TensorList inputs;
    TensorList outputs;
};

/// Shapes and data types that a job keeps apart from its descriptors.
struct JobTensors {
    std::map<StringId, NodeTensors> byName;
    /// The key is `TaskKey::hashed`.
    std::map<std::uint32_t, NodeTensors> byTask;
};

JobTensors readJobTensors(const JobFolder& job, CaptureBuilder& builder);

} // namespace npuscope
