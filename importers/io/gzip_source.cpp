#include "io/gzip_source.h"

#include <isa-l/igzip_lib.h>

namespace npuscope {
namespace {

class GzipSource : public ByteSource {
public:
    explicit GzipSource(SourcePtr compressed) : m_compressed(std::move(compressed))
    {
        isal_inflate_init(&m_state);
        m_state.crc_flag = ISAL_GZIP;
    }

    std::size_t read(std::span<char> buffer) override
    {
        m_state.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
        m_state.avail_out = static_cast<std::uint32_t>(buffer.size());
        while (m_state.avail_out > 0 && !m_ended)
            inflate();
        return buffer.size() - m_state.avail_out;
    }

    bool brokeOff() const override { return m_brokeOff; }

private:
    void inflate()
    {
        if (m_state.avail_in == 0) {
            m_state.next_in = reinterpret_cast<std::uint8_t*>(m_input.data());
            m_state.avail_in = static_cast<std::uint32_t>(m_compressed->read(m_input));
        }
        if (m_state.block_state == ISAL_BLOCK_FINISH) {
            // Anything but another member is padding.
            m_ended = m_state.avail_in == 0 || *m_state.next_in != 0x1f;
            if (m_ended)
                return;
            isal_inflate_reset(&m_state);
            m_state.crc_flag = ISAL_GZIP;
        }
        const bool starved = m_state.avail_in == 0;
        const std::uint32_t room = m_state.avail_out;
        const int status = isal_inflate(&m_state);
        const bool stuck = starved && m_state.avail_out == room && m_state.block_state != ISAL_BLOCK_FINISH;
        m_ended = m_brokeOff = status != ISAL_DECOMP_OK || stuck;
    }

    SourcePtr m_compressed;
    std::string m_input = std::string(std::size_t{128} << 10, '\0');
    inflate_state m_state{};
    bool m_ended = false;
    bool m_brokeOff = false;
};

} // namespace

SourcePtr gunzip(SourcePtr compressed)
{
    return std::make_unique<GzipSource>(std::move(compressed));
}

} // namespace npuscope
