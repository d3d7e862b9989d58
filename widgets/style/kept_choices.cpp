#include "style/kept_choices.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>

namespace npuscope {
namespace {

std::map<std::string, QWidget*> keptControlsIn(const QWidget& page)
{
    std::map<std::string, QWidget*> controls;
    for (QWidget* widget : page.findChildren<QWidget*>()) {
        if (const QVariant key = widget->property("keptAs"); key.isValid())
            controls[key.toString().toStdString()] = widget;
    }
    return controls;
}

std::string choiceOf(const QWidget& control)
{
    const char* property = qobject_cast<const QLineEdit*>(&control) ? "text" : "currentIndex";
    return control.property(property).toString().toStdString();
}

void makeChoice(QWidget& control, const QString& choice)
{
    const int index = choice.toInt();
    if (auto* field = qobject_cast<QLineEdit*>(&control)) {
        field->setText(choice);
        emit field->editingFinished();
    } else if (auto* tabs = qobject_cast<QTabBar*>(&control); tabs && tabs->isTabEnabled(index)) {
        emit tabs->tabBarClicked(index);
        tabs->setCurrentIndex(index);
    } else if (auto* combo = qobject_cast<QComboBox*>(&control);
               combo && index >= 0 && index < combo->count()) {
        combo->setCurrentIndex(index);
        emit combo->activated(index);
    }
}

} // namespace

PageChoices choicesIn(const QWidget& page)
{
    PageChoices choices;
    for (const auto& [key, control] : keptControlsIn(page))
        choices[key] = choiceOf(*control);
    return choices;
}

void restoreChoices(const QWidget& page, const PageChoices& choices)
{
    for (const auto& [key, control] : keptControlsIn(page)) {
        if (const auto choice = choices.find(key);
            choice != choices.end() && choice->second != choiceOf(*control))
            makeChoice(*control, QString::fromStdString(choice->second));
    }
}

void watchChoices(const QWidget& page, const std::function<void()>& changed)
{
    for (const auto& [key, control] : keptControlsIn(page)) {
        if (const auto* field = qobject_cast<QLineEdit*>(control))
            QObject::connect(field, &QLineEdit::textChanged, &page, changed);
        else if (const auto* tabs = qobject_cast<QTabBar*>(control))
            QObject::connect(tabs, &QTabBar::currentChanged, &page, changed);
        else if (const auto* combo = qobject_cast<QComboBox*>(control))
            QObject::connect(combo, &QComboBox::currentIndexChanged, &page, changed);
    }
}

} // namespace npuscope
