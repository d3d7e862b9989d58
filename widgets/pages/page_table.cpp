#include "base/registered.h"
#include "pages/page.h"

namespace npuscope {

std::span<const PageEntry* const> allPages()
{
    static const PageEntry* const all[] = {
        REGISTERED(PageEntry, overviewPageEntry),  REGISTERED(PageEntry, timelinePageEntry),
        REGISTERED(PageEntry, operatorsPageEntry), REGISTERED(PageEntry, modelPageEntry),
        REGISTERED(PageEntry, placementPageEntry), REGISTERED(PageEntry, utilizationPageEntry),
        REGISTERED(PageEntry, stepsPageEntry),     REGISTERED(PageEntry, memoryPageEntry),
        REGISTERED(PageEntry, ranksPageEntry),     REGISTERED(PageEntry, comparePageEntry),
    };
    return all;
}

} // namespace npuscope
