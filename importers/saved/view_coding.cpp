#include "saved/view_coding.h"

#include "saved/attachment_fields.h"
#include "saved/saved_checks.h"

namespace npuscope {

// These numbers are the file format: never change one, or use it again for something else.

void listFields(auto& fields, SavedRank& it)
{
    fields(1, it.run);
    fields(2, it.rank);
    fields(3, it.device);
}

void listFields(auto& fields, SavedWindow& it)
{
    fields(1, it.kind);
    fields(2, it.stepKind);
    fields(3, it.step);
    fields(4, it.range);
    fields(5, it.name);
}

void listFields(auto& fields, SavedSide& it)
{
    fields(1, it.place);
    fields(2, it.window);
}

void listFields(auto& fields, SavedComparison& it)
{
    fields(1, it.base);
    fields(2, it.other);
    fields(3, it.showsSeries);
    fields(4, it.matching);
    fields(5, it.pairs);
    fields(6, it.baseWork);
    fields(7, it.otherWork);
    fields(8, it.countsTokens);
    fields(9, it.timeline);
}

void listFields(auto& fields, SavedEvents& it)
{
    fields(1, it.opCount);
    fields(2, it.row);
    fields(3, it.track);
    fields(4, it.filterName);
    std::vector<Row> filter = it.filter ? *it.filter : std::vector<Row>();
    fields.rising(5, filter);
    if (!filter.empty())
        it.filter = std::make_shared<const std::vector<Row>>(std::move(filter));
}

void listFields(auto& fields, SavedView& it)
{
    fields(1, it.page);
    fields(2, it.shown);
    fields(3, it.range);
    fields(4, it.rangeIsGap);
    fields(5, it.events);
    fields(6, it.choices);
    fields(7, it.comparison);
}

void listFields(auto& fields, KeptRun& it)
{
    fields(1, it.path);
    fields(2, it.name);
    fields(3, it.options);
    fields(4, it.attached);
    fields(5, it.extent);
    fields(6, it.timeline);
    fields(7, it.marksOfFile);
    fields(8, it.wasPreview);
    fields(9, it.addedRanks);
}

void listFields(auto& fields, KeptSession& it)
{
    fields(1, it.runs);
    fields(2, it.view);
}

std::string encodeView(SavedView view)
{
    return encodeFields(view, Masking::On);
}

SavedView decodeView(std::string_view bytes, std::size_t runCount)
{
    auto view = decodeFields<SavedView>(bytes);
    checkSaved(view, runCount);
    return view;
}

std::string encodeSession(KeptSession session)
{
    return encodeFields(session, Masking::Off);
}

KeptSession decodeSession(std::string_view bytes)
{
    try {
        auto session = decodeFields<KeptSession>(bytes);
        checkSaved(session.view, session.runs.size());
        for (const KeptRun& run : session.runs)
            checkSaved(run.timeline);
        return session;
    } catch (const DamagedSave&) {
        return {};
    }
}

} // namespace npuscope
