#pragma once

#include "present/attachment_facts.h"
#include "present/budget_text.h"
#include "present/cluster_tables.h"
#include "present/overview_tiles.h"
#include "questions/kernel_question.h"
#include "questions/subject.h"

namespace npuscope {

struct BudgetSummary {
    /// "A step takes 810 ms, and 420 ms of it is exposed communication"
    Message headline;
    Message title;
    std::vector<BudgetRow> rows;
    /// The FLOP of a step against the peak, then where that peak is from. It is empty without a FLOP count.
    Message efficiency;
};

/// What the list of all ranks says of one of them.
struct DeviceSummary {
    Message name;
    std::optional<BudgetSummary> budget;
    std::vector<Fact> facts;
    /// The time on each unit, then the largest op types. There are none for a device with no compute ops.
    std::vector<Table> tables;
    /// The costliest kernels of a kernel test, which has no budget and no facts.
    std::vector<KernelAnswer> kernels{};
    /// A sentence that follows the facts. It may be empty.
    Message remark{};
};

/// What a run is, how long its step takes, and what is wrong with it.
struct SummaryAnswer {
    Subject subject;
    /// All findings of the answer point into this.
    std::shared_ptr<const Diagnosis> diagnosis;
    Message source;
    /// The labels say whether the run is synthetic or incomplete.
    std::vector<Message> labels;

    // These are about the subject's device, and are empty if the subject has no capture.
    /// The index of the device among the ranks that were diagnosed.
    std::optional<std::size_t> rank{};
    /// How long a step or the capture takes. It is empty if nothing was timed.
    Message headline{};
    /// A rank with only a step table or a digest has a coarser budget.
    std::optional<BudgetSummary> budget{};
    /// A kernel test has its costliest kernel in place of a budget.
    std::optional<KernelAnswer> kernel{};
    std::vector<TileText> tiles{};
    std::optional<Nanos> typicalStep{};
    std::optional<std::int64_t> peakMemory{};
    /// The chip or the source, the rank, the efficiency and the steps, on one line.
    Message deviceLine{};
    /// What to know of the capture when reading its figures.
    std::vector<Message> notes{};

    /// These are filled only for `SummaryDetail::AllRanks`.
    std::vector<DeviceSummary> devices{};
    /// These are filled for `SummaryDetail::AllRanks`, and for a run with no device.
    std::vector<AttachmentFacts> attachments{};

    /// Says before `text` which rank the finding is on, if that is not the subject's.
    Message withRankOf(const Finding& finding, const Message& text) const;
    Message titleOf(const Finding& finding) const { return withRankOf(finding, finding.title); }
    /// Leaves out the finding that only names the largest ops, since a kernel test is about those anyway.
    std::vector<const Finding*> findingsOfKernelTest() const;
    /// The rank whose step the plan estimates. It is empty unless several were diagnosed.
    Message placeOfPlan() const;
    /// The plan's headline, with that rank.
    Message planTitle() const;
};

std::optional<std::size_t> indexOfDevice(std::span<const RankPtr> ranks, const DeviceFacts& device);

enum class SummaryDetail : std::uint8_t { Subject, AllRanks };

/// `diagnosis` may be empty while the findings are still to come. `AllRanks` lists the ranks that were
/// diagnosed.
SummaryAnswer askSummary(const Subject& subject, Diagnosis diagnosis,
                         SummaryDetail detail = SummaryDetail::Subject);

} // namespace npuscope
