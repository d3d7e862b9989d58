#pragma once

#include "store/saved_view.h"

#include <QWidget>

namespace npuscope {

// The tabs, lists and fields that belong to a page's view. Users store their keys and the indexes of their
// entries, so a key never changes and a new entry goes at the end.

/// Makes a tab bar, combo box or line edit part of the view, and returns it.
template <class Control>
Control* keptAs(const char* key, Control* control)
{
    control->setProperty("keptAs", QString::fromUtf8(key));
    return control;
}

PageChoices choicesIn(const QWidget& page);
/// Sets each control as if the user had. A choice that is not on offer is passed over.
void restoreChoices(const QWidget& page, const PageChoices& choices);
/// Calls `changed` whenever one of the page's choices changes.
void watchChoices(const QWidget& page, const std::function<void()>& changed);

} // namespace npuscope
