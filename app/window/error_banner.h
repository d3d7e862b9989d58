#pragma once

#include "style/controls.h"

#include <exception>
#include <vector>

namespace npuscope {

/// The latest few errors, above the pages. It hides while there is none.
class ErrorBanner : public QWidget {
    Q_OBJECT

public:
    ErrorBanner();

    /// Work that was cancelled is no error, and is left out.
    void add(const std::exception_ptr& error);
    void dismiss();
    const std::vector<std::exception_ptr>& errors() const { return m_errors; }

private:
    QLabel* m_text = makeText({});
    std::vector<std::exception_ptr> m_errors;
};

} // namespace npuscope
