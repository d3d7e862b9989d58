#include "demo/demo.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/output.h"

namespace npuscope {

namespace {

Exit executeDemo(const OutputOptions& output, const Console& console)
{
    if (output.isStandard())
        throw UsageError(Message("usage.needs-folder"));
    writeDemo(output.file, console.translate);
    console.out << printable(console.translate("cli.demo-written", output.file)) << '\n';
    return Exit::Done;
}

void addDemoFlags(CLI::App& parser, OutputOptions& flags)
{
    parser.add_option("-o,--output", flags.file, "help.demo-output")->required();
}

} // namespace

extern const Command demoCommand = commandOf("demo", "-o /tmp/demo", addDemoFlags, executeDemo);

} // namespace npuscope
