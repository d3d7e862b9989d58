#pragma once

#include "style/controls.h"
#include "window/session.h"

namespace npuscope {

/// What is being read or written, how far it is, and a button that cancels it. It hides while nothing is.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    explicit ProgressStrip(Session& session);
};

} // namespace npuscope
