#pragma once

#include "base/number_map.h"
#include "base/progress.h"
#include "store/draft.h"

#include <map>

namespace npuscope {

/// The one way importers fill a capture. Not thread-safe, except for interning strings.
class CaptureBuilder {
public:
    /// Readers count the bytes that they read in `progress`, which must outlive the builder. A builder with no
    /// arguments serves to read a file whose problems and bytes are not to be counted.
    explicit CaptureBuilder(std::string format = {}, std::string path = {}, Progress* progress = nullptr);

    Progress& progress() const { return m_progress; }
    void stopIfCancelled() const { m_progress.stopIfCancelled(); }

    /// Gives direct access to the fields that need no bookkeeping.
    Draft& capture() { return *m_capture; }
    StringPool& strings() { return m_capture->strings; }

    /// Creates the device on first use. The reference stays valid.
    Device& device(int id, Vendor vendor);
    std::map<int, Device>& devices() { return m_devices; }
    /// Returns null if there is no such device.
    Device* findDevice(std::optional<int> id);
    CommunicationReport& reportOf(const Device& device) { return m_capture->reports[device.id]; }

    void report(Problem problem) { mergeProblem(m_capture->problems, std::move(problem)); }
    void note(Message message) { addNote(*m_capture, std::move(message)); }

    /// "Stream 7"
    StringId streamName(std::int64_t stream);

    /// Gives every device the host's steps, covered where an op starts in them. Sorts the ops.
    void shareHostSteps();

    /// Sorts what is unsorted. Tracks that a `SliceRef` points into must be sorted already.
    DraftPtr finish() &&;

private:
    Progress m_uncounted;
    Progress& m_progress;
    DraftPtr m_capture;
    std::map<int, Device> m_devices;
    NumberMap<StringId> m_streamNames;
};

} // namespace npuscope
