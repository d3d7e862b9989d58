#include "support/snapshots.h"

#include "support/files.h"

namespace npuscope::test {

namespace {

void appendPickled(std::string& out, const nlohmann::json& value)
{
    if (value.is_object()) {
        out += "}(";
        for (const auto& [key, item] : value.items()) {
            appendPickled(out, key);
            appendPickled(out, item);
        }
        out += 'u';
    } else if (value.is_array()) {
        out += "](";
        for (const nlohmann::json& item : value)
            appendPickled(out, item);
        out += 'e';
    } else if (value.is_string()) {
        const auto& text = value.get_ref<const std::string&>();
        out += 'X' + Bytes(4).put(0, 4, text.size()).text + text;
    } else if (value.is_boolean()) {
        out += value.get<bool>() ? '\x88' : '\x89';
    } else {
        out += "\x8a\x08" + Bytes(8).put(0, 8, value.get<std::uint64_t>()).text;
    }
}

nlohmann::json framesAtLine(int line, const std::string& within)
{
    return {
        {{"filename", "/lib/python3.10/site-packages/torch/" + within}, {"line", 1}, {"name", "_call_impl"}},
        {{"filename", "/src/model.py"}, {"line", line}, {"name", "run"}}};
}

} // namespace

std::string pickled(const nlohmann::json& value)
{
    std::string out = "\x80\x04";
    appendPickled(out, value);
    return out + '.';
}

std::int64_t SnapshotWriter::allocate(std::int64_t bytes, int line, const std::string& within)
{
    const std::int64_t address = std::exchange(m_nextAddress, m_nextAddress + bytes);
    const nlohmann::json frames = framesAtLine(line, within);
    m_reserved += bytes;
    m_history.push_back({{"action", "alloc"}, {"addr", address}, {"size", bytes}, {"frames", frames}});
    m_blocks[address] = {{"address", address},
                         {"size", bytes},
                         {"requested_size", bytes},
                         {"state", "active_allocated"},
                         {"frames", frames}};
    return address;
}

void SnapshotWriter::release(std::int64_t address)
{
    nlohmann::json& block = m_blocks.at(address);
    block["state"] = "inactive";
    for (const char* action : {"free_requested", "free_completed"})
        m_history.push_back(
            {{"action", action}, {"addr", address}, {"size", block["size"]}, {"frames", block["frames"]}});
}

void SnapshotWriter::fail(std::int64_t askedBytes, std::int64_t freeBytes, int line)
{
    m_history.push_back({{"action", "oom"},
                         {"device_free", freeBytes},
                         {"size", askedBytes},
                         {"frames", framesAtLine(line, "nn/modules/linear.py")}});
}

std::string SnapshotWriter::bytes() const
{
    nlohmann::json segment{{"device", 0},
                           {"total_size", m_reserved},
                           {"is_expandable", false},
                           {"address", m_nextAddress - m_reserved}};
    for (const auto& [address, block] : m_blocks)
        segment["blocks"].push_back(block);
    return pickled({{"segments", nlohmann::json::array({segment})},
                    {"device_traces", nlohmann::json::array({m_history})}});
}

std::string snapshotOfSteps(std::int64_t keptBytes)
{
    SnapshotWriter writer;
    for (int step = 0; step < 6; ++step) {
        const std::int64_t activation = writer.allocate(8 << 20, 20, forwardFile);
        if (keptBytes > 0)
            writer.allocate(keptBytes, 11);
        writer.release(activation);
    }
    return writer.bytes();
}

} // namespace npuscope::test
