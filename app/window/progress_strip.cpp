#include "window/progress_strip.h"

#include "style/text.h"

#include <QProgressBar>

namespace npuscope {

ProgressStrip::ProgressStrip(Session& session)
{
    auto* name = new ElidedLabel(12);
    name->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* bar = new QProgressBar;
    bar->setRange(0, 1000);
    bar->setTextVisible(false);
    bar->setFixedWidth(160);
    QPushButton* cancel = makeSmallButton(tr("Cancel"), [&session] {
        if (TaskQueue* queue = session.foremostQueue())
            queue->cancel();
    });
    setLayout(row({{name, 1}, bar, cancel}, 8));
    const auto follow = [=, this, &session] {
        const TaskQueue* queue = session.foremostQueue();
        setHidden(queue == nullptr);
        if (!queue)
            return;
        name->setText(qt(queue->title()));
        bar->setValue(qRound(queue->fraction() * bar->maximum()));
    };
    connect(&session, &Session::progressed, this, follow);
    // It has no parent yet, and would be shown as a window.
    hide();
    QMetaObject::invokeMethod(this, follow, Qt::QueuedConnection);
}

} // namespace npuscope
