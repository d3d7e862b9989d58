#include "style/text.h"

#include "base/unicode.h"
#include "present/catalogue.h"
#include "present/quantities.h"

#include <QFontMetrics>

namespace npuscope {

QString qt(std::string_view text)
{
    return QString::fromStdString(printable(text));
}

QString durationText(Nanos duration)
{
    return qt(formatDuration(duration));
}

QString countText(std::int64_t count)
{
    return qt(formatCount(count));
}

QString opsText(std::int64_t count)
{
    return qt(translateCounted("count.ops", count));
}

QString toolTipText(const QString& title, const QStringList& lines)
{
    const auto escaped = [](const QString& line) {
        constexpr qsizetype perLine = 100;
        QStringList parts;
        for (qsizetype from = 0; from < std::min(line.size(), 6 * perLine); from += perLine)
            parts += line.mid(from, perLine).toHtmlEscaped();
        return parts.join(u"<br>") + (line.size() > 6 * perLine ? QStringLiteral("…") : QString());
    };
    QString html = QStringLiteral("<p style='white-space:pre'><b>") + escaped(title) + QStringLiteral("</b>");
    for (const QString& line : lines) {
        if (!line.isEmpty())
            html += QStringLiteral("<br>") + escaped(line);
    }
    return html + QStringLiteral("</p>");
}

QString withoutBoilerplate(QString name)
{
    for (const auto* noise :
         {u"void ", u"at::native::", u"(anonymous namespace)::", u"Eigen::internal::", u"tensorflow::"})
        name.remove(QString::fromUtf16(noise));
    return name;
}

QString elidedName(const QFontMetrics& metrics, QString name, int width)
{
    const bool isSignature =
        name.startsWith(u"void ") || (name.contains(u"::") && (name.contains(u'<') || name.contains(u'(')));
    if (!isSignature)
        return metrics.elidedText(name, Qt::ElideMiddle, width);
    name.truncate(width / 3 + 64);
    return metrics.elidedText(metrics.horizontalAdvance(name) > width ? withoutBoilerplate(name) : name,
                              Qt::ElideRight, width);
}

QString qt(const Message& message)
{
    return qt(translate(message));
}

} // namespace npuscope
