#include "cli/op_choice.h"

#include "base/keys.h"
#include "base/unicode.h"

namespace npuscope {

void addOpChoiceFlags(CLI::App& parser, OpChoiceFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--by", flags.by, "help.group-by")->check(oneOfKeys(allGroupings))->capture_default_str();
    parser.add_option("--filter", flags.filter, "help.filter");
    parser.add_option("--unit", flags.unit, "help.unit")->check(oneOfKeys(allUnits));
    parser.add_option("--step", flags.step, "help.step");
    parser.add_option("--top", flags.top, "help.top")->check(notNegative());
}

HotspotQuery queryOf(const OpChoiceFlags& flags, const Subject& subject)
{
    return {.by = *valueOfKey(allGroupings, flags.by),
            .unit = unitFromKey(flags.unit),
            .range = rangeOfStep(subject, flags.step, flags.input.path),
            .text = flags.filter};
}

} // namespace npuscope
