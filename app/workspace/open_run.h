#pragma once

#include "findings/diagnose.h"
#include "io/run_source.h"
#include "workspace/whole_capture.h"

namespace npuscope {

/// All that is known of one open run. Each method but `diagnosisOf` holds a lock for a moment and reads no
/// file, so any thread may call it.
class OpenRun {
public:
    struct Checks {
        std::shared_ptr<const RankContext> context;
        /// The checks of each device of the capture.
        std::vector<std::shared_ptr<const RankChecks>> ofDevices;
    };

    /// `basics` is the run with none of its captures.
    OpenRun(RunSource found, Run basics)
        : source(std::move(found)), m_basics(std::move(basics)), m_mounts(source.mounts),
          m_captures(source.captures.size())
    {
    }

    const RunSource source;
    /// Held while attachments or options are being changed, so that one change does not undo another.
    std::mutex editing;

    /// The run as it is now. It returns the same pointer until something changes.
    RunPtr snapshot();
    Run basics() const;
    /// With another `ReadChoice`, all captures become unread again but `first`, which was read with it.
    void setBasics(Run changed, const std::optional<std::pair<std::size_t, WholePtr>>& first = {});
    /// The mounts of the source, together with those of files that were attached later.
    Mounts mounts() const;
    void addMounts(const Mounts& added);

    bool isUnread(std::size_t capture) const;
    /// Whether only its digest has been fetched from a server. `setRead` then replaces that.
    bool isDigested(std::size_t capture) const;
    void setDigested(std::size_t capture, const WholeCapture& digest, Checks checks);
    /// `setRead` and `setChecks` do nothing if the run has another `ReadChoice` by now.
    void setRead(std::size_t capture, const WholeCapture& whole, const ReadChoice& reading);
    void setChecks(std::size_t capture, Checks checks, const ReadChoice& reading);
    void setFailed(std::size_t capture, const InputError& error);
    /// The memory that a capture will take, if it needs as much for its size as any that was read before.
    double expectedMemoryOf(std::size_t capture) const;
    Checks checksOf(std::size_t capture) const;
    /// Whether `whole` has the ops that the capture had when it was summarised.
    bool isAsSummarised(std::size_t capture, const WholeCapture& whole) const;

    /// The steps of the log of `run` as a device. With `build` false, null unless it was built before.
    WholePtr logDevice(const Run& run, bool build);

    /// The diagnosis of all ranks of `run`. For the latest snapshot it is made once, and a second caller waits
    /// for the first.
    Diagnosis diagnosisOf(const Run& run, const std::function<Diagnosis()>& make);

private:
    struct CaptureState {
        std::shared_ptr<const CaptureSummary> summary;
        std::vector<RankPtr> ranks;
        std::optional<Problem> failure;
        Checks checks;
        bool isDigest = false;
    };

    static CaptureState stateOf(std::size_t capture, const WholeCapture& whole);

    mutable std::mutex m_mutex;
    Run m_basics;
    Mounts m_mounts;
    std::vector<CaptureState> m_captures;
    /// It starts at what a plain trace takes, in case the first capture is unlike the others.
    double m_memoryPerByte = 0.15;
    RunPtr m_snapshot;
    std::mutex m_diagnosing;
    std::pair<RunPtr, Diagnosis> m_diagnosis;
    std::pair<std::shared_ptr<const LogFigures>, WholePtr> m_logDevice;
};

} // namespace npuscope
