#include "present/wording.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "present/quantities.h"
#include "present/step_remarks.h"

#include <fmt/format.h>

namespace npuscope {

Message describeSteps(const StepTimes& times)
{
    Message text = describeSteadySteps(times);
    if (!times.warmup.empty())
        text = Message("steps.warmup", text, times.warmup.size());
    if (times.coveredCount > 0 && times.coveredCount < times.count)
        text = Message("steps.covered", text,
                       formatCount(static_cast<std::int64_t>(times.count - times.coveredCount)));
    return times.inferred ? Message("steps.inferred", text) : text;
}

Message describeSteadySteps(const StepTimes& times)
{
    return countedMessage(times.kind == StepKind::Plain ? "steps.steady" : "steps.of-kind",
                          std::ssize(times.steady), nameOfKind(times.kind));
}

Message describeKind(const KindFigures& kind)
{
    std::vector<Message> parts{countedMessage("kind.steps", static_cast<std::int64_t>(kind.times.count),
                                              asDuration(*kind.times.typical))};
    if (kind.requests)
        parts.push_back(countedMessage("kind.requests", *kind.requests));
    if (kind.tokens)
        parts.push_back(countedMessage("kind.tokens", *kind.tokens));
    if (kind.tokenRate)
        parts.push_back(describeTokenRate(*kind.tokenRate));
    return joined(" · ", parts);
}

Message describeSource(const Run& run)
{
    const Message format("format." + run.format());
    return run.ranks.empty() ? format : joined(" · ", {productName(run.ranks.front()->device), format});
}

std::vector<Message> labelsOfRun(const Run& run)
{
    std::vector<Message> labels;
    if (run.synthetic())
        labels.emplace_back("cli.synthetic");
    if (!run.complete())
        labels.emplace_back("cli.incomplete");
    return labels;
}

Message titleOf(Part part)
{
    return Message("part." + std::string(keyOf(part)));
}

Message nameOfGrouping(std::string_view key)
{
    return Message("grouping." + std::string(key));
}

Message titleOf(Unit unit)
{
    return nameOfUnit(unit);
}

Message titleOf(Pipe pipe)
{
    return Message("pipe." + std::string(keyOf(pipe)));
}

std::vector<std::string> describeTensors(const Capture& capture, TensorList list, Translator translate)
{
    const std::vector<Tensor> tensors = capture.tensors.tensorsOf(list);
    // Types and layouts are shown as they were recorded, since not all of them are known.
    std::vector<std::string_view> types = split(capture.strings[list.types], ';');
    std::vector<std::string_view> formats = split(capture.strings[list.formats], ';');
    types.resize(tensors.size());
    formats.resize(tensors.size());
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        const Tensor& tensor = tensors[index];
        if (tensor.type == ElementType::Absent)
            continue;
        const std::string shape = tensor.sizes.empty() ? translate("tensor.scalar")
                                                       : fmt::format("[{}]", fmt::join(tensor.sizes, ", "));
        lines.emplace_back(trimmed(fmt::format("{} {} {}", types[index], shape,
                                               tensor.layout == Layout::Plain ? "" : formats[index])));
    }
    return lines;
}

Message describe(Position position)
{
    switch (position.kind) {
    case Position::Kind::Byte: return Message("position.byte", position.number);
    case Position::Kind::Line: return Message("position.line", position.number);
    case Position::Kind::Slice: return Message("position.slice", position.number);
    case Position::Kind::None: break;
    }
    return {};
}

Message describeCause(const Problem& problem)
{
    const auto count = static_cast<std::int64_t>(problem.count);
    return countedMessage("problem." + std::string(keyOf(problem.kind)), count, problem.detail);
}

Message describe(const Problem& problem)
{
    if (problem.kind == ProblemKind::Unreadable)
        return describeCause(problem);
    if (problem.position.kind == Position::Kind::None)
        return Message("problem.in-file", fileOf(problem), describeCause(problem));
    return Message("problem.at-position", fileOf(problem), describe(problem.position), describeCause(problem));
}

Message productName(const DeviceFacts& device)
{
    if (device.isLog)
        return Message("format.log");
    if (!device.name.empty())
        return asText(device.name);
    return Message(device.vendor == Vendor::Ascend ? "device.ascend" : "device.gpu");
}

Message fileOf(const Problem& problem)
{
    return problem.table.empty() ? asText(problem.file)
                                 : Message("database.table", problem.file, problem.table);
}

std::string textLines(const std::vector<Message>& messages, Translator translate, std::string_view indent)
{
    std::string text;
    for (const Message& message : messages)
        text.append(indent).append(printable(translate(message))).push_back('\n');
    return text;
}

std::string describeError(const std::exception& error, Translator translate)
{
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return translate("error.no-memory");
    const auto* told = dynamic_cast<const MessageError*>(&error);
    if (!told)
        return printable(error.what());
    std::string text = printable(translate(told->message));
    for (const Message& line : told->details)
        text += '\n' + printable(translate(line));
    return text;
}

} // namespace npuscope
