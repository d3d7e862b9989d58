#include "timeline/timeline_tips.h"

#include "memory/memory_use.h"
#include "ops/kernel_names.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "style/controls.h"
#include "style/text.h"
#include "timeline/lane_painter.h"

#include <QFormLayout>

namespace npuscope {

QString TimelineTips::ofEvent(const DeviceView& view, EventRef event)
{
    const StringPool& strings = view.capture->strings;
    const QString duration = durationText(view.rangeOf(event).length());
    if (!event.isOp())
        return toolTipText(qt(view.nameOf(event)), {duration});
    const OpTable& ops = view.ops();
    const Row op = event.row;
    const std::vector<std::string> inputs = describeTensors(*view.capture, ops.inputs[op], windowTranslator());
    return toolTipText(shortName(strings[ops.type[op]]),
                       {duration + QStringLiteral(" · ") + qt(titleOf(ops.unit[op])),
                        strings[ops.name[op]] == shortKernelName(strings[ops.type[op]])
                            ? QString()
                            : qt(strings[ops.name[op]]),
                        qt(strings[ops.frameworkOp[op]]), inputs.empty() ? QString() : qt(inputs.front())});
}

QString TimelineTips::ofStep(const Step& step)
{
    return toolTipText(tr("Step %1 · %2").arg(step.number).arg(durationText(step.duration)),
                       {step.covered ? QString() : tr("Its ops were not recorded")});
}

QString TimelineTips::at(const TimelineScene& scene, QPointF point)
{
    if (const TimeMark* mark = scene.markAt(point); mark && !mark->note.empty())
        return toolTipText(qt(mark->note), {durationText(mark->range.length())});
    const TimelineRow* row = scene.rowAt(static_cast<int>(point.y()));
    if (!row || row->kind == TimelineRow::Kind::Group)
        return {};
    if (point.x() < scene.titleWidth())
        return toolTipText(row->title, {tr("Right-click to pin or hide")});
    const TimelineSide& side = scene.sides[row->side];
    if (const std::optional<SideEvent> event = scene.eventAt(point))
        return ofEvent(*side.view, event->event);
    if (const std::optional<std::size_t> index = scene.stepAt(point))
        return ofStep(side.view->steps()[*index]);
    if (const std::optional<BandsInBox> bands = scene.bandsOf(*row)) {
        const std::optional<Row> band = bands->bandAt(point.x());
        return band ? bands->tipOf(*band) : QString();
    }
    if (const std::optional<TimeRange> gap = scene.gapAt(point))
        return toolTipText(tr("Idle for %1").arg(durationText(gap->length())));
    if (row->kind == TimelineRow::Kind::Utilization) {
        const TimeRange pixel =
            TimeRange{scene.timeAt(point.x() - 1), scene.timeAt(point.x() + 1) + 1}.shifted(side.origin);
        return toolTipText(tr("%1 busy").arg(
            qt(formatShare(side.view->figures->activity.core().shares(pixel, 1).front(), 0))));
    }
    const std::optional<double> value =
        row->kind == TimelineRow::Kind::Counter
            ? valueAt(*row->entry->counter, scene.timeAt(point.x()) + side.origin)
            : std::nullopt;
    return value ? toolTipText(counterText(*row->entry, *value), {row->title}) : QString();
}

void TimelineTips::showKeys(QWidget* parent)
{
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(24);
    for (const auto& [action, keys] :
         {std::pair(tr("Zoom about the pointer"), tr("W  S,  Ctrl+wheel,  pinch")),
          {tr("Pan"), tr("A  D,  ← →,  Ctrl+drag,  Shift+drag")},
          {tr("Statistics of a range"), tr("drag")},
          {tr("Zoom to the selection"), tr("F,  Shift+Z,  Alt+drag")},
          {tr("Back to the last zoom"), tr("Backspace")},
          {tr("Whole run"), tr("Ctrl+0")},
          {tr("Search; next; previous"), tr("/ or Ctrl+F;  Enter;  Shift+Enter")},
          {tr("Previous and next event"), tr(",  .")},
          {tr("Event above and below"), tr("↑ ↓")},
          {tr("Go to the launch or its op"), tr("[  ]")},
          {tr("Copy the selected event"), tr("Ctrl+C")},
          {tr("Make the selection a range"), tr("Space")},
          {tr("Mark the selection; write a note on it"), tr("M;  N")},
          {tr("Open or close the panel; clear"), tr("Q;  Esc")},
          {tr("Pin, hide or fold the selection's lane"), tr("Menu key")},
          {tr("Align two runs on the chosen events"), tr("L (starts),  R (ends)")}})
        form->addRow(makeMutedLabel(action, 13), makeLabel(keys, 13, QFont::Medium));
    makeDialog(parent, tr("Timeline keys"), form, QDialogButtonBox::Close)->show();
}

QString TimelineTips::asText(const DeviceView& view, EventRef event)
{
    const Capture& capture = *view.capture;
    const TimeRange range = view.rangeOf(event);
    QStringList lines{qt(view.nameOf(event)), tr("Duration: %1").arg(qt(formatExactDuration(range.length()))),
                      tr("Start: %1").arg(qt(formatExactDuration(range.start - view.extent().start)))};
    if (event.isOp()) {
        lines += tr("Ran on: %1").arg(qt(titleOf(view.ops().unit[event.row])));
        for (const std::string& tensor :
             describeTensors(capture, view.ops().inputs[event.row], windowTranslator()))
            lines += tr("Input: %1").arg(qt(tensor));
    }
    try {
        for (const auto& [key, value] : view.argumentsOf(event))
            lines += qt(key) + QStringLiteral(": ") + qt(value);
    } catch (const MessageError& error) {
        lines += qt(error.message);
    }
    return lines.join(u'\n');
}

} // namespace npuscope
