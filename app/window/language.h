#pragma once

#include "present/catalogue.h"

namespace npuscope {

/// For the catalogue, for `tr()` and for Qt's own dialogs. Widgets that exist keep their texts.
void applyLanguage(Language language);

} // namespace npuscope
