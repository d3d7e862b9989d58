#include "logs/cues.h"

#include <array>
#include <cassert>
#include <cstring>
#include <utility>

#include "base/strings.h"

namespace npuscope {
namespace {

/// Texts that every match of a rule contains, in lower case. Each is found by its first four bytes, its gram.
constexpr auto cueGrams = std::to_array<std::pair<std::string_view, Cue>>({
    {"p_ti", Cue::StepTime},
    {"p ti", Cue::StepTime},
    {"(ms)", Cue::Megatron},
    {"h_co", Cue::BatchCost},
    {"data", Cue::Data},
    {"time", Cue::Time},
    {"/sec", Cue::PerSecond},
    {"dura", Cue::Keyword},
    {"cost", Cue::Keyword},
    {"step", Cue::Step},
    {"iter", Cue::Iter},
    {"epoc", Cue::Epoch},
    {"it/s", Cue::Tqdm},
    {"s/it", Cue::Tqdm},
    {"ch/s", Cue::Tqdm},
    {"s/ba", Cue::Tqdm},
    {"ep/s", Cue::Tqdm},
    {"er/s", Cue::Tqdm},
    {"es/s", Cue::Throughput},
    {"fps:", Cue::Throughput},
    {"loss", Cue::Loss},
    {"scal", Cue::Scale},
    {"[eva", Cue::Evaluation},
    {"(val", Cue::Evaluation},
    {"(tes", Cue::Evaluation},
    {"est:", Cue::Evaluation},
    {"nd e", Cue::Evaluation},
    {"rror", Cue::Error},
    {"aceb", Cue::Traceback},
    {"fail", Cue::Failure},
    {"emor", Cue::Memory},
    {"mem ", Cue::Memory},
    {"verf", Cue::Overflow},
    {"r of", Cue::Overflow},
    {"prec", Cue::Precision},
    {"doub", Cue::Precision},
    {"fall", Cue::Fallback},
    {"aicp", Cue::AiCpu},
    {"wwiz", Cue::RowSize},
    {"warn", Cue::Warning},
    {": w ", Cue::Warning},
    {"wn s", Cue::Routine},
    {"ceco", Cue::Routine},
    {"nfo]", Cue::Plog},
    {"ace]", Cue::Plog},
    {"f_ad", Cue::Adapter},
    {"geop", Cue::Adapter},
    {"rebu", Cue::Adapter},
    {"tput", Cue::Adapter},
    {"hasy", Cue::Adapter},
    {"ai p", Cue::Adapter},
    {"s/st", Cue::Phases},
    {"ing/", Cue::Phases},
    {"ps_p", Cue::Totals},
    {"exit", Cue::End},
    {"kill", Cue::End},
    {"died", Cue::End},
    {"[critical]", Cue::End},
    {"f running main", Cue::End},
    {"sigquit", Cue::End},
    {"ignal", Cue::End},
    {"rminat", Cue::End},
    {"aborted", Cue::End},
    {"segmentation f", Cue::End},
    {"llegal in", Cue::End},
    {"rrupt", Cue::End},
    {"ancelled", Cue::End},
    {"at():", Cue::End},
    {"inish", Cue::End},
    {"plete", Cue::End},
    {"done", Cue::End},
    {" success", Cue::End},
    {" ended", Cue::End},
    {"nd train", Cue::End},
    {"nd of ", Cue::End},
    {" reached", Cue::End},
    {"ge\": 100", Cue::End},
    {"ng time", Cue::End},
    {"al validation m", Cue::End},
    {"chdo", Cue::End},
    {"'t open", Cue::End},
    {"l_rank", Cue::End},
    {"已杀", Cue::End},
    {"已终", Cue::End},
    {"放弃", Cue::End},
    {"段错", Cue::End},
    {"训练", Cue::End},
    {"orfl", Cue::TensorFlow},
    {"torc", Cue::PyTorch},
    {"mind", Cue::MindSpore},
    {"padd", Cue::Paddle},
    {"ppcl", Cue::Paddle},
    {"scen", Cue::Ascend},
    {"npu_", Cue::Ascend},
    {"_npu", Cue::Ascend},
    {" npu", Cue::Ascend},
    {"hccl", Cue::Ascend},
    {"-smi", Cue::Monitor},
    {"re(%", Cue::Monitor},
    {"npui", Cue::Monitor},
    {"n.gp", Cue::Monitor},
    {"y.us", Cue::Monitor},
    {"mib ", Cue::Monitor},
    {"norm", Cue::Norm},
    {"wait", Cue::Wait},
    {"broa", Cue::Wait},
    {"xcep", Cue::Error},
    {"vllm", Cue::Serving},
    {"pise", Cue::Serving},
    {"neco", Cue::Serving},
    {"sgla", Cue::Serving},
    {"ndie", Cue::Serving},
    {"kv c", Cue::Serving},
});

std::uint32_t gramAt(std::string_view text, std::ptrdiff_t at)
{
    std::uint32_t gram = 0;
    std::memcpy(&gram, &text[at], sizeof gram);
    return gram | 0x20202020U;
}

/// A hash table whose multiplier is searched for until no two grams share a slot.
struct CueTable {
    static constexpr int slotBits = 11;

    std::uint32_t multiplier = 0x9E3779B1;
    std::array<std::uint32_t, 1U << slotBits> grams{};
    /// The place of each slot's text in `cueGrams`.
    std::array<std::uint8_t, 1U << slotBits> places{};

    CueTable()
    {
        while (!fill())
            multiplier += 0x3C6EF372;
    }

    static std::uint32_t slotOf(std::uint32_t gram, std::uint32_t factor)
    {
        return gram * factor >> (32 - slotBits);
    }

    bool fill()
    {
        grams.fill(0);
        for (std::size_t place = 0; place < cueGrams.size(); ++place) {
            const std::uint32_t gram = gramAt(cueGrams[place].first, 0);
            const std::uint32_t slot = slotOf(gram, multiplier);
            assert(grams[slot] != gram);
            if (grams[slot] != 0)
                return false;
            grams[slot] = gram;
            places[slot] = static_cast<std::uint8_t>(place);
        }
        return true;
    }
};

} // namespace

Cue cueOfGram(std::string_view gram)
{
    return cueGrams
        .at(std::ranges::find_if(cueGrams, [&](const auto& entry) { return entry.first == gram; }) -
            cueGrams.begin())
        .second;
}

Cues::Cues(std::string_view line)
{
    static const CueTable table;
    std::uint64_t bits = 0;
    const std::uint32_t multiplier = table.multiplier;
    // The loop runs backwards, so that the first position of a cue is the last one written.
#pragma GCC unroll 4
    for (std::ptrdiff_t at = std::ssize(line) - 4; at >= 0; --at) {
        const std::uint32_t gram = gramAt(line, at);
        const std::uint32_t slot = CueTable::slotOf(gram, multiplier);
        if (table.grams[slot] == gram) [[unlikely]] {
            const auto& [text, cue] = cueGrams[table.places[slot]];
            if (!startsWithNoCase(line.substr(at + 4), text.substr(4)))
                continue;
            bits |= bitOf(cue);
            m_first[static_cast<std::size_t>(cue)] = static_cast<std::uint32_t>(at);
        }
    }
    m_bits = bits;
}

Cues Cues::forEveryRule(std::string_view line)
{
    // `Step` and `Iter` are no shortcuts: they are the test of whether a line names a step.
    const std::uint64_t tests = bitOf(Cue::Step) | bitOf(Cue::Iter);
    Cues cues(line);
    cues.m_bits |= ~tests;
    return cues;
}

} // namespace npuscope
