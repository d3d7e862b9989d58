#include "timeline/event_sheets.h"

#include "device/op_group.h"
#include "host/call_sites.h"
#include "ops/names.h"
#include "present/efficiency_text.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

void EventSheets::addFacts(Sheet& sheet, const DeviceView& view, EventRef event)
{
    const StringPool& strings = view.capture->strings;
    const TimeRange range = view.rangeOf(event);
    sheet.addFact(tr("Duration"), qt(formatExactDuration(range.length())));
    if (event.isOp()) {
        const OpTable& ops = view.ops();
        sheet.addFact(tr("Ran on"),
                      qt(titleOf(ops.unit[event.row])) + (ops.stream[event.row] == StringId::None
                                                              ? QString()
                                                              : ", " + qt(strings[ops.stream[event.row]])));
        if (const std::optional<Nanos> wait = waitBefore(ops, event.row))
            sheet.addFact(tr("Wait before"),
                          tr("%1 on its stream; the device was idle for %2")
                              .arg(qt(formatExactDuration(*wait)),
                                   durationText(view.figures->activity.busy().gapBefore(range.start))));
    } else {
        const Track& track = view.capture->tracks[*event.track];
        sheet.addFact(tr("Lane"), qt(titleOfLane(track.process)) + ", " + qt(titleOfLane(track.name)));
        sheet.addFact(tr("Category"), qt(strings[track.slices.category[event.row]]));
    }
    const std::optional<std::size_t> step = stepAt(view.steps(), range.start);
    const QString start = qt(formatExactDuration(range.start - view.extent().start));
    sheet.addFact(tr("Start"), step ? tr("%1, in step %2").arg(start).arg(view.steps()[*step].number) : start);
    sheet.addFact(tr("Name"), qt(view.nameOf(event)));
    if (!event.isOp())
        return;
    const OpTable& ops = view.ops();
    for (const auto& [label, tensors] :
         {std::pair(tr("Input %1"), ops.inputs[event.row]), {tr("Output %1"), ops.outputs[event.row]}}) {
        int number = 0;
        for (const std::string& tensor : describeTensors(*view.capture, tensors, windowTranslator()))
            sheet.addFact(label.arg(++number), qt(tensor));
    }
}

void EventSheets::addArguments(Sheet& sheet, const DeviceView& view, EventRef event)
{
    sheet.addHeading(tr("As recorded"));
    std::vector<Argument> arguments;
    try {
        arguments = view.argumentsOf(event);
    } catch (const MessageError& error) {
        sheet.addLine(qt(error.message), true);
        return;
    }
    if (arguments.empty())
        sheet.addLine(tr("The profiler recorded no arguments for it."));
    for (const Argument& argument : arguments)
        sheet.makeRoomFor(qt(argument.key));
    for (const auto& [key, value] : arguments) {
        if (key != "Call stack")
            sheet.addFact(qt(key), qt(QString::fromStdString(value).simplified().toStdString()));
    }
}

void EventSheets::addEfficiency(Sheet& sheet, const Efficiency& efficiency, Vendor vendor)
{
    if (!efficiency.flops && !efficiency.bytes && !efficiency.bound())
        return;
    sheet.addHeading(tr("Compared with the chip’s peak"));
    for (const ColumnOf<Efficiency>& column : efficiencyColumns(vendor)) {
        if (const Cell cell = column.value(efficiency); cell != Cell())
            sheet.addFact(qt(column.title), qt(displayText(cell, column.quantity, windowTranslator())));
    }
}

bool EventSheets::addPipes(Sheet& sheet, const PipeRatios& pipes, Unit unit)
{
    const std::optional<Pipe> busiest = pipes.busiest();
    if (!busiest)
        return false;
    sheet.addHeading(tr("Busiest pipeline: %1").arg(qt(titleOf(*busiest))));
    for (const Pipe pipe : allPipes) {
        if (const std::optional<double> ratio = pipes[pipe])
            sheet.addShare(qt(titleOf(pipe)), *ratio, pipe == busiest ? theme().of(unit) : theme().idle);
    }
    return true;
}

void EventSheets::addLaunch(Sheet& sheet, const DeviceView& view, EventRef event, bool wholeStack,
                            const std::function<void(EventRef)>& open)
{
    const auto addLink = [&](const QString& label, EventRef target) {
        if (open)
            sheet.addLink(label, shortName(view.nameOf(target)), [=] { open(target); });
        else
            sheet.addFact(label, shortName(view.nameOf(target)));
    };
    const SliceRef hostCall = event.isOp() ? view.ops().launch[event.row] : SliceRef{*event.track, event.row};
    const std::optional<EventRef> source = sourceOf(view, event);
    sheet.addHeading(event.isOp() ? tr("Launched from") : tr("Called from"));
    CallStack stack;
    try {
        stack = callStackOf(*view.capture, hostCall);
    } catch (const MessageError& error) {
        sheet.addLine(qt(error.message), true);
        return;
    }
    if (stack.modelFrame)
        sheet.addLine(qt(shortFrameName(stack.frames[*stack.modelFrame])), true);
    if (stack.modelFrame && stack.isOfForwardOp)
        sheet.addLine(tr("the line of its forward op"));
    if (stack.modelFrame && !stack.hasCallLines)
        sheet.addLine(tr("the number locates the function, not the call"));
    if (event.isOp()) {
        const OpTable& ops = view.ops();
        const SliceRef call = ops.frameworkCall[event.row];
        if (call)
            addLink(tr("Framework op"), EventRef::slice(call));
        else
            sheet.addFact(tr("Node"), qt(view.capture->strings[ops.frameworkOp[event.row]]));
        sheet.addFact(tr("Its inputs"), qt(view.capture->strings[ops.frameworkShapes[event.row]]));
        if (source && *source != EventRef::slice(call))
            addLink(tr("Launch"), *source);
        if (const SliceRef runtime = ops.runtimeCall[event.row]; runtime && wholeStack)
            addLink(tr("Runtime"), EventRef::slice(runtime));
    } else {
        if (source)
            addLink(tr("Follows"), *source);
        for (const EventRef target : targetsOf(view, event, 5))
            addLink(target.isOp() ? tr("Launches") : tr("Leads to"), target);
    }
    if (event.isOp() && !source)
        sheet.addLine(tr("Its launch was not recorded. A graph runs with no host call for each op, and its op "
                         "names show the place in the model; in PyTorch, profile CPU activity too."));
    else if (stack.frames.empty())
        sheet.addLine(tr(
            "No Python stack was recorded for it. In PyTorch, with_stack=True records those of forward ops."));
    if (!wholeStack || stack.frames.empty())
        return;
    sheet.addHeading(tr("Call stack"));
    for (std::size_t frame = 0; frame < stack.frames.size(); ++frame)
        sheet.addLine(qt(shortFrameName(stack.frames[frame])), frame == stack.modelFrame);
}

} // namespace npuscope
