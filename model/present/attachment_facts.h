#pragma once

#include "present/log_facts.h"
#include "present/table.h"

namespace npuscope {

/// What a summary says of one kind of attachment.
struct AttachmentFacts {
    Message title;
    std::vector<Fact> facts;
    std::vector<Message> remarks{};
};

/// Describes the run's log, monitors and side files, as far as it has them.
std::vector<AttachmentFacts> describeAttachments(const Run& run);
/// A row for each fact.
Table factsTable(std::span<const AttachmentFacts> attachments);

} // namespace npuscope
