#include "cli/flags.h"

#include "base/keys.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

[[noreturn]] void refuseValue(const std::string& flag, const Message& need)
{
    throw UsageError(joined(": ", {asText(flag), need}), {Message("usage.help")});
}

std::int64_t parseCountFlag(const std::string& flag, const std::string& text)
{
    const std::int64_t count = parseInteger(text).value_or(0);
    if (count < 1 || count > 1'000'000'000)
        refuseValue(flag, Message("usage.needs-count"));
    return count;
}

Nanos parseMillisFlag(const std::string& flag, const std::string& text)
{
    const Nanos time = parseScaled(text, 6).value_or(0);
    if (time < 1)
        refuseValue(flag, Message("usage.needs-millis"));
    return time;
}

Nanos parseUnitFlag(const std::string& flag, const std::string& text)
{
    if (text != "s" && text != "ms")
        refuseValue(flag, Message("usage.needs-unit"));
    return text == "s" ? 1'000'000'000 : 1'000'000;
}

/// Gives the number times ten to the power of `Digits`.
template <int Digits>
std::int64_t parsePeakFlag(const std::string& flag, const std::string& text)
{
    const std::int64_t peak = parseScaled(text, Digits).value_or(0);
    if (peak < 1)
        refuseValue(flag, Message("usage.needs-peak"));
    return peak;
}

std::string parseTextFlag(const std::string& flag, const std::string& text)
{
    if (text.empty())
        refuseValue(flag, Message("usage.needs-text"));
    return text;
}

template <class Value, class Owner>
Value& optionAt(RunOptions& options, Value Owner::* member)
{
    if constexpr (std::is_same_v<Owner, ReadChoice>)
        return options.reading.*member;
    else
        return options.*member;
}

} // namespace

CLI::Validator notNegative()
{
    return CLI::Range(0, std::numeric_limits<int>::max()).description("");
}

void addInputFlags(CLI::App& parser, InputOptions& input)
{
    parser.add_option("path", input.path, "help.path")->required();
    parser.add_option("--rank", input.rank, "help.rank")->check(notNegative());
    parser.add_option("--device", input.device, "help.device")->check(notNegative());
    addWithFlag(parser, "--with", input);
    addLogFlags(parser, {&input.options});
}

void addOutputFlags(CLI::App& parser, OutputOptions& output, const std::string& formatHelp)
{
    parser.add_option("--format", output.format, formatHelp);
    parser.add_option("-o,--output", output.file, "help.output");
    parser.add_option("--top", output.top, "help.top")->check(notNegative());
}

void addRunFlags(CLI::App& parser, RunFlags& flags)
{
    addInputFlags(parser, flags.input);
    addOutputFlags(parser, flags.output);
}

void addWithFlag(CLI::App& parser, const std::string& name, InputOptions& input)
{
    parser.add_option(name, input.with, "help.with")->type_name("FILE")->allow_extra_args(false);
}

void addLogFlags(CLI::App& parser, const std::vector<RunOptions*>& runs)
{
    const auto add = [&](const std::string& name, const std::string& type, const std::string& description,
                         auto member, auto parse) {
        const auto set = [=](const std::string& text) {
            for (RunOptions* options : runs)
                optionAt(*options, member) = parse(name, text);
        };
        return parser.add_option_function<std::string>(name, set, description)->type_name(type);
    };
    add("--steps-per-line", "N", "help.steps-per-line", &RunOptions::stepsPerLine, parseCountFlag);
    add("--batch-size", "N", "help.batch-size", &RunOptions::batchSize, parseCountFlag);
    add("--target-ms", "X", "help.target-ms", &RunOptions::target, parseMillisFlag);
    add("--time-unit", "s|ms", "help.time-unit", &RunOptions::timeUnit, parseUnitFlag);
    add("--step-pattern", "REGEX", "help.step-pattern", &RunOptions::stepPattern, parseTextFlag);
    add("--step-range", "NAME", "help.step-range", &ReadChoice::stepRange, parseTextFlag);
    add("--step-kind", "TEXT", "help.step-kind", &ReadChoice::stepKind, parseTextFlag)
        ->check(oneOfKeys(servingKinds));
    add("--peak-tflops", "X", "help.peak-tflops", &ReadChoice::peakFlops, parsePeakFlag<12>);
    add("--peak-gbs", "X", "help.peak-gbs", &ReadChoice::peakBytes, parsePeakFlag<9>);
    add("--launch", "N", "help.launch", &RunOptions::launch, parseCountFlag);
    add("--dialect", "NAME", "help.dialect", &RunOptions::dialect, parseTextFlag);
    add("--step-number", "NAME", "help.step-number", &RunOptions::dialect,
        [](const std::string& flag, const std::string& text) {
            return std::string(numberPrefix) + parseTextFlag(flag, text);
        })
        ->excludes("--dialect");
}

void addOpChoiceFlags(CLI::App& parser, OpChoiceFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--by", flags.by, "help.group-by")->check(oneOfKeys(allGroupings))->capture_default_str();
    parser.add_option("--filter", flags.filter, "help.filter");
    parser.add_option("--unit", flags.unit, "help.unit")->check(oneOfKeys(allUnits));
    parser.add_option("--step", flags.step, "help.step");
}

HotspotQuery queryOf(const OpChoiceFlags& flags, const Subject& subject)
{
    return {.by = *valueOfKey(allGroupings, flags.by),
            .unit = unitFromKey(flags.unit),
            .range = rangeOfStep(subject, flags.step, flags.input.path),
            .text = flags.filter};
}

} // namespace npuscope
