#include "ascend/db/db_call_chains.h"

namespace npuscope {
namespace {

struct ChainFrame {
    std::int64_t chain;
    std::int64_t depth;
    std::int64_t text;

    auto operator<=>(const ChainFrame&) const = default;
};

std::deque<ChainFrame> readChainFrames(Database& database, CaptureBuilder& builder)
{
    TableReader rows(database, "PYTORCH_CALLCHAINS", builder);
    const SqlColumn id = rows.column({"id"});
    const SqlColumn stack = rows.column({"stack"});
    const SqlColumn depth = rows.column({"stackDepth"});
    std::deque<ChainFrame> frames;
    while (rows.next())
        frames.push_back(
            {rows.integer(id).value_or(-1), rows.integer(depth).value_or(0), rows.integer(stack).value_or(-1)});
    if (!std::ranges::is_sorted(frames))
        std::ranges::sort(frames, [&](const ChainFrame& a, const ChainFrame& b) {
            database.progress().stopIfCancelled();
            return a < b;
        });
    return frames;
}

} // namespace

CallChains::CallChains(const Database& database, const StoredStrings& strings)
{
    constexpr std::size_t longestText = std::size_t{64} << 10;
    CaptureBuilder problemSink;
    const std::deque<ChainFrame> frames = readChainFrames(*database.connectAgain(), problemSink);
    m_problems = std::move(problemSink.capture().problems);
    std::vector<std::int64_t> stack;
    for (std::size_t at = 0; at < frames.size(); ++at) {
        database.progress().stopIfCancelled();
        stack.push_back(frames[at].text);
        if (at + 1 < frames.size() && frames[at + 1].chain == frames[at].chain)
            continue;
        const auto [known, isNew] = m_texts.try_emplace(stack);
        if (isNew) {
            for (std::size_t level = 0; level < stack.size() && known->second.size() < longestText; ++level)
                known->second.append(strings.text(stack[level])).push_back(';');
        }
        m_textOfChain[frames[at].chain] = &known->second;
        stack.clear();
    }
}

std::string_view CallChains::text(std::optional<std::int64_t> chain) const
{
    if (!chain)
        return {};
    const auto found = m_textOfChain.find(*chain);
    return found == m_textOfChain.end() ? std::string_view() : *found->second;
}

} // namespace npuscope
