#pragma once

#include "base/pattern.h"
#include "logs/ending_tracker.h"
#include "logs/step_dialects.h"

namespace npuscope {

/// Gathers a log's losses and the step times of the dialects that are read line by line.
class SampleCollector {
public:
    /// A `stepPattern` that is not empty replaces the dialects.
    explicit SampleCollector(const std::string& stepPattern);

    Advance add(const TextLine& line, const Cues& cues);
    bool sawAny() const { return m_sawAny; }
    /// Why the user's pattern cannot be used, or empty if it can. After a fault, reading goes on only to find
    /// candidates.
    const Message& patternFault() const { return m_patternFault; }
    std::shared_ptr<RawSamples> finish() &&;

private:
    struct Bar {
        std::uint64_t lines = 0;
        Thinned<RawStep> steps;
        /// A bar is redrawn; the last drawing of a step counts.
        std::optional<RawStep> drawn;
        /// The first number of the bar's title, which is most often the epoch.
        std::string epoch;
        bool isOfEvaluation = false;
        bool isOfTraining = false;
        /// The losses that were printed while it ran, and how many of them named its count as their epoch.
        std::uint64_t losses = 0;
        std::uint64_t epochLosses = 0;
        bool isTitledEpochs = false;

        bool countsEpochs() const { return isTitledEpochs || epochLosses * 2 > losses; }
    };

    std::optional<StepReading> readByPattern(std::string_view text, const Cues& cues);
    void keep(const StepReading& reading, const TextLine& line, const Cues& cues);
    bool keepBar(const StepReading& reading, const TextLine& line);
    void creditBar(std::string_view text);
    void keepLoss(double loss, const TextLine& line, std::optional<std::uint8_t> dialect);
    void keepBestBar(bool ofEpochs);
    bool isKerasTraining(const StepReading& reading, std::string_view text);
    RawSeries& seriesAt(std::size_t place) { return m_raw->series[place].second; }

    std::shared_ptr<RawSamples> m_raw = std::make_shared<RawSamples>();
    bool m_byPattern;
    std::optional<Pattern> m_pattern;
    Message m_patternFault;
    int m_timesGivenUp = 0;
    std::vector<std::string> m_weakCandidates;
    /// The recent mean of each dialect, against which a spike stands out.
    std::vector<double> m_levels;
    /// The progress bars, by their total. That of an evaluation has a mark after it.
    std::map<std::string, Bar, std::less<>> m_bars;
    /// The bar that was drawn last, unless it is full and its line has passed.
    Bar* m_runningBar = nullptr;
    std::uint32_t m_piece = 0;
    /// The steps of Keras's longest bar so far.
    std::int32_t m_kerasTotal = 0;
    /// How many of Keras's headings have had no bar yet. There is no count if the log has no headings.
    std::optional<int> m_openEpochs;
    bool m_kerasCountsSamples = false;
    /// Losses with a longer name, such as `train_loss`. They count if the log has hardly any plain `loss`.
    Thinned<RawLoss> m_namedLosses;
    LossTally m_namedTally;
    bool m_sawAny = false;
};

/// Says why `stepPattern` is invalid or has no group. The message is empty for a usable pattern.
Message faultOfPattern(const std::string& stepPattern);

} // namespace npuscope
