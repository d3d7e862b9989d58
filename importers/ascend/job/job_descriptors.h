#pragma once

#include "ascend/job/job_streams.h"

namespace npuscope {

/// What the framework said a task is.
struct Descriptor {
    TaskKey key;
    StringId name{};
    StringId type{};
    /// Nothing for a task that is no op.
    std::optional<Unit> unit;
    TensorList inputs;
    TensorList outputs;
    ArgsId args{};
};

/// A job's descriptors in any of their three forms: text, JSON and binary.
class Descriptors {
public:
    Descriptors(const JobFolder& job, CaptureBuilder& builder, Progress& progress);

    const std::vector<Descriptor>& all() const { return m_all; }
    /// For the `run`-th run of a task, from zero: its own descriptor or, past the last, that one.
    const Descriptor* find(TaskKey key, std::size_t run) const;
    const Descriptor* named(StringId name) const;
    bool hasAiCpu() const;

private:
    using Index = tsl::robin_map<std::uint32_t, std::vector<std::uint32_t>>;

    std::vector<Descriptor> m_all;
    Index m_byKey;
    Index m_byTask;
    tsl::robin_map<StringId, std::uint32_t> m_byName;
};

} // namespace npuscope
