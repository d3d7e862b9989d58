#pragma once

#include "present/table.h"

#include <QEvent>
#include <QString>

namespace npuscope {

/// A table sends this to its window when the user asks to export it.
class TableExportEvent : public QEvent {
public:
    TableExportEvent(QString fileStem, Table shown)
        : QEvent(QEvent::User), name(std::move(fileStem)), table(std::move(shown))
    {
    }

    QString name;
    Table table;
};

} // namespace npuscope
