#include "base/keys.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/diagnosis_writers.h"

#include <charconv>

namespace npuscope {

namespace {

struct WhatIfFlags : RunFlags {
    std::vector<std::string> scaled;
    std::vector<std::string> removed;
};

Alteration parseTarget(const std::string& what)
{
    const std::size_t colon = what.find(':');
    const std::optional<Target> target = valueOfKey(allTargets, std::string_view(what).substr(0, colon));
    const std::string name = colon == std::string::npos ? "" : what.substr(colon + 1);
    if (!target || takesName(*target) == name.empty())
        throw UsageError(Message("usage.whatif-target", what));
    return {*target, name};
}

std::vector<Alteration> parseAlterations(const WhatIfFlags& flags)
{
    constexpr double largestFactor = 1000;
    std::vector<Alteration> alterations;
    for (const std::string& spec : flags.scaled) {
        const std::size_t equals = spec.rfind('=');
        const char* const end = spec.data() + spec.size();
        double factor = -1;
        if (equals == std::string::npos || std::from_chars(spec.data() + equals + 1, end, factor).ptr != end ||
            !(factor >= 0) || factor > largestFactor)
            throw UsageError(Message("usage.whatif-factor", spec));
        alterations.push_back(parseTarget(spec.substr(0, equals)));
        alterations.back().factor = factor;
    }
    for (const std::string& what : flags.removed) {
        alterations.push_back(parseTarget(what));
        alterations.back().isRemoval = true;
    }
    return alterations;
}

Exit executeWhatIf(const WhatIfFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    const std::vector<Alteration> alterations = parseAlterations(flags);
    Inputs inputs(console, flags.output.file);
    const Subject subject = inputs.openSubject(flags.input);
    WhatIfAnswer answer;
    try {
        answer = WhatIf(subject).ask(alterations);
    } catch (const UnknownNameError& error) {
        throw UsageError(error.message);
    }
    switch (format) {
    case Format::Json: deliver(whatIfAsJson(answer, console.translate), flags.output, console); break;
    case Format::Text: deliver(whatIfAsText(answer, console.translate), flags.output, console); break;
    default:
        deliverTable(alterations.empty() ? pathTable(answer) : estimateTable(answer), format, "whatif",
                     captionOf(subject), flags.output, console);
    }
    return Exit::Done;
}

void addWhatIfFlags(CLI::App& parser, WhatIfFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--scale", flags.scaled, "help.scale")->type_name("WHAT=FACTOR")->allow_extra_args(false);
    parser.add_option("--remove", flags.removed, "help.remove")->type_name("WHAT")->allow_extra_args(false);
}

} // namespace

extern const Command whatIfCommand =
    commandOf("whatif", "JOB_DIR --scale host=0.5 --remove type:Cast", addWhatIfFlags, executeWhatIf);

} // namespace npuscope
