#include "job/run.h"

namespace npuscope {

bool Run::synthetic() const
{
    return std::ranges::any_of(captures, [](const CapturePtr& capture) { return capture->synthetic; });
}

bool Run::complete() const
{
    return std::ranges::none_of(problems(),
                                [](const Problem& problem) { return leavesIncomplete(problem.kind); });
}

std::vector<DeviceRef> Run::devices() const
{
    std::vector<DeviceRef> all;
    for (const CapturePtr& capture : captures) {
        for (const Device& device : capture->devices)
            all.push_back({capture, &device});
    }
    std::ranges::stable_sort(all, {},
                             [](const DeviceRef& device) { return std::pair(device->rank, device->id); });
    return all;
}

std::vector<Problem> Run::problems() const
{
    std::vector<Problem> all = failures;
    // An archive and the file in it both notice a cut.
    const auto isNew = [this](const Problem& problem) {
        return std::ranges::find(failures, problem) == failures.end();
    };
    for (const CapturePtr& capture : captures)
        std::ranges::copy_if(capture->problems, std::back_inserter(all), isNew);
    all.insert(all.end(), attachments.problems.begin(), attachments.problems.end());
    return all;
}

std::vector<Message> Run::notes() const
{
    std::vector<Message> all;
    for (const CapturePtr& capture : captures) {
        for (const Message& note : capture->notes) {
            if (std::ranges::find(all, note) == all.end())
                all.push_back(note);
        }
    }
    all.insert(all.end(), attachments.notes.begin(), attachments.notes.end());
    return all;
}

} // namespace npuscope
