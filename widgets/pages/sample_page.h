#pragma once

#include "questions/sample_question.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// Stands in for the pages while a large trace is read, with what a sample of it shows.
class SamplePage : public QWidget {
public:
    SamplePage();

    void setSample(const SampleAnswer& sample);

private:
    QLabel* m_headline = makeText({}, "", QFont::DemiBold, 20);
    QLabel* m_caveat = makeText({}, "warm");
    QLabel* m_units = makeText({});
    TableView* m_table;
};

} // namespace npuscope
