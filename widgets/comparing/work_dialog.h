#pragma once

#include "compare/comparison.h"

#include <QCoreApplication>

class QWidget;

namespace npuscope {

/// Asks how many samples or tokens each side works on.
class WorkDialog {
    Q_DECLARE_TR_FUNCTIONS(WorkDialog)

public:
    /// `done` gets nothing if the user empties both fields. It is not called if they cancel.
    static void ask(QWidget* parent, const std::array<QString, 2>& names, const std::optional<StatedWork>& work,
                    const std::function<void(std::optional<StatedWork>)>& done);
};

} // namespace npuscope
