#pragma once

#include <nlohmann/json.hpp>

namespace npuscope::test {

/// The value as a pickle of version 4. It holds only objects, arrays, strings, booleans and integers.
std::string pickled(const nlohmann::json& value);

// These files of PyTorch show the phase of an allocation.
inline constexpr const char* forwardFile = "nn/modules/module.py";
inline constexpr const char* optimizerFile = "optim/adam.py";

/// Writes a memory snapshot as PyTorch would after these events. All blocks lie in one segment of device 0.
class SnapshotWriter {
public:
    /// The line is one of model.py, and `within` is a file of PyTorch that it called. Returns the block's
    /// address.
    std::int64_t allocate(std::int64_t bytes, int line, const std::string& within = "nn/modules/linear.py");
    void release(std::int64_t address);
    void fail(std::int64_t askedBytes, std::int64_t freeBytes, int line);
    /// Drops the events so far, as a history that starts late does.
    void forgetHistory() { m_history.clear(); }

    std::string bytes() const;

private:
    nlohmann::json m_history = nlohmann::json::array();
    std::map<std::int64_t, nlohmann::json> m_blocks;
    std::int64_t m_nextAddress = std::int64_t{1} << 44;
    std::int64_t m_reserved = 0;
};

/// Six steps that each allocate 8 MiB at line 20 and release it. Each also keeps `keptBytes` from line 11, if
/// any.
std::string snapshotOfSteps(std::int64_t keptBytes);

} // namespace npuscope::test
