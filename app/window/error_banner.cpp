#include "window/error_banner.h"

#include "present/wording.h"
#include "style/text.h"

namespace npuscope {

namespace {

/// Returns empty text for cancelled work.
QString textOfError(const std::exception_ptr& error)
{
    try {
        std::rethrow_exception(error);
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& thrown) {
        return QString::fromStdString(describeError(thrown, windowTranslator()));
    }
}

} // namespace

ErrorBanner::ErrorBanner()
{
    m_text->setObjectName("error");
    QFrame* frame =
        frameOf(row({{m_text, 1}, makeSmallButton(tr("Dismiss"), [this] { dismiss(); })}), {14, 10, 10, 10});
    frame->setObjectName("banner");
    setLayout(row({frame}));
    layout()->setContentsMargins(14, 10, 14, 10);
    hide();
}

void ErrorBanner::add(const std::exception_ptr& error)
{
    constexpr std::size_t mostShown = 3;
    if (textOfError(error).isEmpty())
        return;
    if (m_errors.size() == mostShown)
        m_errors.erase(m_errors.begin());
    m_errors.push_back(error);
    QStringList texts;
    std::ranges::transform(m_errors, std::back_inserter(texts), textOfError);
    texts.removeDuplicates();
    m_text->setText(texts.join(u'\n'));
    show();
}

void ErrorBanner::dismiss()
{
    m_errors.clear();
    hide();
}

} // namespace npuscope
