#include "style/text.h"

#include "base/unicode.h"
#include "ops/kernel_names.h"
#include "present/quantities.h"

#include <QCoreApplication>
#include <QFontMetrics>
#include <QLibraryInfo>
#include <QTranslator>
#include <atomic>

namespace npuscope {
namespace {

std::atomic<Language> windowLanguage = Language::English;

} // namespace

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
    return qt(countedMessage("count.ops", count));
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

QString shortName(std::string_view name)
{
    return qt(shortKernelName(name));
}

QString elidedName(const QFontMetrics& metrics, const QString& name, int width)
{
    const std::string text = name.toStdString();
    return metrics.elidedText(hasShortForm(text) ? shortName(text) : name, Qt::ElideMiddle, width);
}

QString asButtonText(QString text)
{
    return text.replace(u'&', QStringLiteral("&&"));
}

QString firstThatFits(const QFontMetrics& metrics, const QStringList& texts, double width)
{
    const auto found = std::ranges::find_if(
        texts, [&](const QString& text) { return metrics.horizontalAdvance(text) <= width; });
    return found == texts.end() ? QString() : *found;
}

Translator windowTranslator()
{
    return {.language = windowLanguage, .isForWindow = true};
}

void applyLanguage(Language language)
{
    windowLanguage = language;
    qDeleteAll(QCoreApplication::instance()->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    if (language != Language::Chinese)
        return;
    for (const QString& file : {QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_zh_CN.qm",
                                QStringLiteral(":/i18n/npuscope_zh_CN.qm")}) {
        if (auto* translator = new QTranslator(QCoreApplication::instance()); translator->load(file))
            QCoreApplication::installTranslator(translator);
    }
}

QString qt(const Message& message)
{
    return qt(windowTranslator()(message));
}

QStringList qt(const std::vector<Message>& messages)
{
    QStringList texts;
    for (const Message& message : messages)
        texts += qt(message);
    return texts;
}

QString asParagraph(const QStringList& sentences)
{
    std::vector<Message> parts;
    for (const QString& sentence : sentences) {
        if (!sentence.isEmpty())
            parts.push_back(asText(sentence.toStdString()));
    }
    return qt(joined(" ", parts));
}

int alignmentOf(const TableColumn& column)
{
    return static_cast<int>((alignsRight(column.quantity) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace npuscope
