#pragma once

#include "ascend/job/job_streams.h"

namespace npuscope {

/// What the framework said a task is.
struct Descriptor {
    TaskKey key;
    StringId name{};
    StringId type{};
    /// A task that is no op has no unit.
    std::optional<Unit> unit;
    TensorList inputs;
    TensorList outputs;
    ArgsId args{};
};

/// A job's descriptors in any of their three forms: text, JSON and binary.
class Descriptors {
public:
    Descriptors(const JobFolder& job, CaptureBuilder& builder);

    const std::vector<Descriptor>& all() const { return m_all; }
    /// Returns the descriptor of a task's `run`-th run, counted from zero. Runs past the last descriptor get
    /// that one.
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
