#pragma once

#include <QIcon>

namespace npuscope {

/// Three lanes of a timeline, one of them warm.
QIcon appIcon();

} // namespace npuscope
