#include "io/folder.h"
#include "io/text_source.h"
#include "logs/message_collector.h"
#include "logs/step_dialects.h"
#include "support/catch.h"
#include "support/files.h"

namespace npuscope::test {

namespace {

/// All that the rules read from a log, as text that can be compared.
Lines readingsOf(const Path& file, Cues (*cuesOf)(std::string_view))
{
    Lines readings;
    MessageCollector messages;
    const SourcePtr source = openText(file, nullptr);
    LineReader reader(*source);
    for (TextLine line; reader.next(line);) {
        const Cues cues = cuesOf(line.text);
        if (const std::optional<StepReading> step = readStepTime(line.text, cues))
            readings.push_back(std::to_string(line.number) + " step " +
                               std::to_string(static_cast<int>(step->dialect)));
        if (readLoss(line.text, cues))
            readings.push_back(std::to_string(line.number) + " loss");
        if (isEvaluation(line.text, cues))
            readings.push_back(std::to_string(line.number) + " evaluation");
        messages.add(line, cues);
    }
    const TrainingLog log = std::move(messages).finish();
    for (const LogMessage& message : log.messages)
        readings.push_back(std::to_string(message.count) + " times " + message.text);
    return readings;
}

} // namespace

TEST_CASE("the cues hide no line of a real log from a rule that would match it", "[corpus]")
{
    if (!hasCorpus())
        return;
    std::size_t compared = 0;
    for (const Path& folder : listFolder(corpusCase("")).folders) {
        for (const Path& file :
             nameOf(folder).starts_with("log-") ? listFolder(folder).files : std::vector<Path>()) {
            INFO(file);
            const Lines readings = readingsOf(file, Cues::forEveryRule);
            CHECK(readingsOf(file, [](std::string_view line) { return Cues(line); }) == readings);
            compared += readings.size();
        }
    }
    CHECK(compared > 1000);
}

} // namespace npuscope::test
