#include "host/host_outline.h"

namespace npuscope {

HostOutline::HostOutline(const Capture& capture)
{
    std::vector<TimeRange> loads;
    std::vector<std::uint32_t> others;
    std::size_t mostMarks = 0;
    for (std::uint32_t index = 0; index < capture.tracks.size(); ++index) {
        const SliceTable& slices = capture.tracks[index].slices;
        if (capture.tracks[index].device || slices.size() == 0)
            continue;
        RoleSet roles;
        std::size_t marks = 0;
        for (Row row = 0; const SliceRole role : slices.role.values()) {
            roles.add(role);
            if (role == SliceRole::StepMark)
                ++marks;
            if (role == SliceRole::Loader)
                loads.push_back(slices.range(row));
            ++row;
        }
        m_roles.add(roles);
        if (roles.has(SliceRole::StepMark) || roles.has(SliceRole::FrameworkOp) ||
            roles.has(SliceRole::Launch) || roles.has(SliceRole::Backward))
            threads.push_back(index);
        else
            others.push_back(index);
        if (marks > mostMarks) {
            mostMarks = marks;
            mainThread = index;
        }
    }
    if (threads.empty())
        threads = std::move(others);
    std::ranges::sort(loads, {}, &TimeRange::start);
    loading = Coverage(loads);
}

} // namespace npuscope
