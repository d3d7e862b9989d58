#pragma once

#include "logs/cues.h"
#include "logs/line_reader.h"
#include "logs/log_text.h"
#include "store/attachments.h"

#include <unordered_map>

namespace npuscope {

/// What a line shows of a job's progress.
enum class Advance : std::uint8_t { None, Bar, Step };

/// Splits a log by launch and by process, and tells how each launch ended. An error ends a launch only if
/// little or nothing follows it. Memory is bounded.
class EndingTracker {
public:
    /// `reportsFault` is for a line with a code of CANN or the like. Returns whether the line is an error.
    bool add(const TextLine& line, const Cues& cues, Advance advance, bool reportsFault);
    /// Fills in the launches, the failure and the errors that were survived.
    void finish(TrainingLog& log) &&;

private:
    enum class Role : std::uint8_t {
        /// Python says that it ignored the exception.
        Ignored,
        /// It ends no launch, but may be the cause of what does.
        Aside,
        /// It ends the launch if its process prints nothing ordinary after it.
        Error,
        /// It ends its process.
        Fatal,
        /// A launcher or the shell says that a process has died, or the user has stopped it.
        Verdict,
    };
    struct Process {
        /// How many ordinary lines it has printed.
        std::uint64_t output = 0;
        /// The role of the exception that its traceback will end in, while the frames are being read.
        std::optional<Role> traceback;
        bool awaitsFrame = false;
        /// The role that its last line gives to a traceback that comes next.
        std::optional<Role> announced;
        /// How many more lines may belong to its last error, and whether the next holds that error's text.
        int reportLines = 0;
        bool awaitsText = false;
        bool reportIsFatal = false;
    };
    struct Entry {
        ErrorLine error;
        Role role = Role::Error;
        std::uint64_t hash = 0;
        std::uint64_t process = 0;
        /// The output of its process and of all processes when it was last printed.
        std::uint64_t ownOutput = 0;
        std::uint64_t allOutput = 0;
        /// Whether it is fatal, or a part of the report on a fatal error.
        bool isOfFatal = false;
        /// Whether the job has gone on after such an error before.
        bool isFamiliar = false;
        /// Whether Python calls it the direct cause of the next exception.
        bool isReason = false;
    };

    std::optional<Role> readTraceback(const TextLine& line, LineOrigin& origin, Process& process);
    static std::optional<Role> roleOfEnd(std::string_view text);
    void readNews(const TextLine& line, std::string_view text);
    static std::optional<Role> roleOfNextTraceback(std::string_view text, const Cues& cues);
    void readOther(const TextLine& line, const LineOrigin& origin, Process& process);
    void keep(const TextLine& line, const LineOrigin& origin, Role role);
    bool isFamiliar(std::string_view text);
    void goOn(Advance advance);
    bool hasFatal() const;
    bool hasVerdict() const;
    void leaveErrors();
    /// Whether too little has followed the error to show that the job went on.
    bool isLive(const Entry& entry);
    void surviveErrors();
    Ending judgeLaunch(std::optional<LogFailure>& failure);
    void startLaunch();

    std::vector<JobLaunch> m_launches{{}};
    std::unordered_map<std::uint64_t, Process> m_processes;
    /// The distinct errors since the job last went on.
    std::vector<Entry> m_entries;
    /// How far the job had come when each kind of error first came in this launch.
    std::unordered_map<std::uint64_t, std::uint64_t> m_firstOutputs;
    std::optional<LogMessage> m_survived;
    /// How many ordinary lines all processes have printed. A step counts as several.
    std::uint64_t m_output = 0;
    std::uint64_t m_steps = 0;
    std::uint64_t m_finishLine = 0;
    /// The output at the last error, and at the finish.
    std::uint64_t m_errorOutput = 0;
    std::uint64_t m_finishOutput = 0;
    /// The last line that told of an end, and the steps since.
    std::uint64_t m_endLine = 0;
    int m_stepsSinceEnd = 0;
    /// Whether enough was printed between a fatal error and the next step for a job to have started again.
    bool m_sawStartUp = false;
    /// The rank that torchrun's table of failures is speaking of.
    std::optional<int> m_tableRank;
};

} // namespace npuscope
