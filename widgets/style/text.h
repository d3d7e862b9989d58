#pragma once

#include "base/nanos.h"
#include "present/catalogue.h"
#include "present/table.h"

#include <QStringList>
#include <string_view>

class QFontMetrics;

namespace npuscope {

/// Text from a capture or the catalogue, on one line and without control characters.
QString qt(std::string_view text);
QString durationText(Nanos duration);
QString countText(std::int64_t count);
/// "1,400 ops"
QString opsText(std::int64_t count);

/// A tool tip in which nothing is taken for markup.
QString toolTipText(const QString& title, const QStringList& lines = {});

/// See `shortKernelName`.
QString shortName(std::string_view name);
/// A signature in its short form, and then cut in the middle, since names differ at both ends.
QString elidedName(const QFontMetrics& metrics, const QString& name, int width);
/// A button or a menu would take an ampersand for the mark of a key.
QString asButtonText(QString text);
/// It is empty if none of `texts` fits.
QString firstThatFits(const QFontMetrics& metrics, const QStringList& texts, double width);

/// The window has one language, as `tr()` has. Work on another thread captures a copy of this.
Translator windowTranslator();
/// Sets the language of the catalogue, of `tr()` and of Qt's own dialogs. Widgets that exist keep their texts.
void applyLanguage(Language language);
QString qt(const Message& message);
QStringList qt(const std::vector<Message>& messages);
/// Joins sentences with spaces, or in Chinese without.
QString asParagraph(const QStringList& sentences);

/// The value of `Qt::TextAlignmentRole` for the cells and the title of a column.
int alignmentOf(const TableColumn& column);

} // namespace npuscope
