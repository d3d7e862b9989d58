#pragma once

#include "style/controls.h"

namespace npuscope {

/// The code that records a profile, for each framework, with a button that copies it.
class RecordingGuide : public Card {
    Q_OBJECT

public:
    RecordingGuide();
};

} // namespace npuscope
