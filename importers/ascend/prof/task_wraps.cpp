#include "ascend/prof/task_wraps.h"

#include <algorithm>

namespace npuscope {

void countWraps(std::vector<WrapMark> marks, std::vector<WrappingTask> tasks)
{
    std::ranges::stable_sort(marks, {}, &WrapMark::time);
    std::ranges::stable_sort(tasks, {}, &WrappingTask::time);
    auto first = tasks.begin();
    std::uint32_t wraps = 0;
    for (const WrapMark& mark : marks) {
        auto last = std::ranges::upper_bound(first, tasks.end(), mark.time, {}, &WrappingTask::time);
        // A few tasks may have got the first new ids before the mark got its own.
        while (!mark.endsStream && last != first && std::prev(last)->task < mark.task)
            --last;
        for (; first != last; ++first)
            *first->wraps = wraps;
        ++wraps;
    }
    for (; first != tasks.end(); ++first)
        *first->wraps = wraps;
}

} // namespace npuscope
