#pragma once

#include "logs/ending_tracker.h"

#include <unordered_map>

namespace npuscope {

/// Gathers what a log says besides its samples, line by line. Every list is bounded.
class MessageCollector {
public:
    void add(const TextLine& line, const Cues& cues, Advance advance = Advance::None);
    /// Whether a line was seen that only a training log has.
    bool sawAny() const { return m_sawAny; }
    /// How many lines were left out of the messages, because their kind has too many different ones.
    std::uint64_t unlisted() const { return m_unlisted; }
    /// Returns the log without its path, its samples and its framework.
    TrainingLog finish() &&;

private:
    struct Sighting {
        MessageKind kind = MessageKind::Warning;
        std::string_view op;
        std::string_view from;
        std::string_view to;
    };

    std::optional<Sighting> readFault(std::string_view text, const Cues& cues);
    std::optional<Sighting> readAdapterLine(const TextLine& line);
    static std::optional<Sighting> readDiagnostic(std::string_view text, const Cues& cues);
    void fold(const Sighting& sighting, const TextLine& line);
    void readGradientNorm(const TextLine& line);
    void followWaiting(const TextLine& line, const Cues& cues);

    TrainingLog m_log;
    /// Indices of messages, by a hash of their text without digits.
    std::unordered_map<std::uint64_t, std::size_t> m_folded;
    std::array<std::size_t, static_cast<std::size_t>(MessageKind::Routine) + 1> m_distinct{};
    std::string m_withoutDigits;
    std::uint64_t m_unlisted = 0;
    bool m_sawAny = false;

    EndingTracker m_ending;
    /// How many other lines have come since the last one of `TrainingLog::finalWait`.
    int m_sinceWait = 0;

    std::optional<Nanos> m_runStart;
    std::vector<Nanos> m_printedLatencies;
    std::vector<Nanos> m_measuredLatencies;
};

} // namespace npuscope
