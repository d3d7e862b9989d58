#pragma once

#include "present/log_facts.h"

namespace npuscope {

/// What a summary says of one kind of attachment.
struct AttachmentFacts {
    Message title;
    std::vector<Fact> facts;
    std::vector<Message> remarks{};
};

/// Describes the run's log, monitors and side files, as far as it has them.
std::vector<AttachmentFacts> describeAttachments(const Run& run);

} // namespace npuscope
