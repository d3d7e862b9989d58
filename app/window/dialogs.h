#pragma once

#include "io/run_source.h"
#include "job/run.h"

#include <QCoreApplication>
#include <QFileDialog>

namespace npuscope {

/// None of these blocks: each calls back if the user accepts, and deletes itself.
class Dialogs {
    Q_DECLARE_TR_FUNCTIONS(Dialogs)

public:
    using PathsChosen = std::function<void(const QStringList&)>;

    static void chooseFolder(QWidget* parent, const QString& start, const PathsChosen& chosen);
    static void chooseFiles(QWidget* parent, const QString& start, const PathsChosen& chosen);
    /// Asks for `[USER@]HOST:PATH`, and offers the `earlier` ones.
    static void chooseRemote(QWidget* parent, const QStringList& earlier, const PathsChosen& chosen);
    /// Each filter ends in "(*.extension)".
    static void chooseOutput(QWidget* parent, const QString& title, const QString& suggestion,
                             const QStringList& filters, const PathsChosen& chosen);
    static void chooseRuns(QWidget* parent, const std::vector<RunSource>& runs,
                           const std::function<void(const RunSource&)>& chosen);
    static void askForName(QWidget* parent, const QString& present,
                           const std::function<void(const QString&)>& chosen);
    static void showProblems(QWidget* parent, const Run& run);
    static void showAbout(QWidget* parent);
};

Path pathOf(const QString& text);

} // namespace npuscope
