#include "snapshot/pickle.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <utility>

namespace npuscope {

namespace {

/// The names are those of Python's `pickletools`.
enum class Opcode : std::uint8_t {
    Mark = 0x28,
    EmptyTuple = 0x29,
    Stop = 0x2E,
    BinBytes = 0x42,
    ShortBinBytes = 0x43,
    BinFloat = 0x47,
    BinInt = 0x4A,
    BinInt1 = 0x4B,
    BinInt2 = 0x4D,
    None = 0x4E,
    BinUnicode = 0x58,
    EmptyList = 0x5D,
    Append = 0x61,
    Appends = 0x65,
    BinGet = 0x68,
    LongBinGet = 0x6A,
    BinPut = 0x71,
    LongBinPut = 0x72,
    SetItem = 0x73,
    Tuple = 0x74,
    SetItems = 0x75,
    EmptyDict = 0x7D,
    Proto = 0x80,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8A,
    ShortBinUnicode = 0x8C,
    BinUnicode8 = 0x8D,
    Memoize = 0x94,
    Frame = 0x95
};

constexpr bool isKnownPickleVersion(std::uint64_t version)
{
    return version >= 2 && version <= 5;
}

class PickleMachine {
public:
    PickleMachine(ByteSource& source, const Path& path, PickleBuilder& builder)
        : m_source(source), m_path(path), m_builder(builder)
    {
    }

    PickleValue run()
    {
        while (true) {
            m_instruction = m_dropped + m_at;
            const auto opcode = static_cast<Opcode>(number<1>());
            if (opcode == Opcode::Stop)
                return top();
            execute(opcode);
        }
    }

private:
    using Kind = PickleValue::Kind;

    void execute(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case BinGet: recall(number<1>()); break;
        case LongBinGet: recall(number<4>()); break;
        case Memoize: remember(m_memo.size()); break;
        case BinPut: remember(number<1>()); break;
        case LongBinPut: remember(number<4>()); break;
        case Mark: mark(); break;
        case BinInt1: push(Kind::Integer, number<1>()); break;
        case BinInt2: push(Kind::Integer, number<2>()); break;
        case BinInt:
            push(Kind::Integer, static_cast<std::uint64_t>(static_cast<std::int32_t>(number<4>())));
            break;
        case Long1: pushLong(take(number<1>())); break;
        case NewTrue: push(Kind::Integer, 1); break;
        case NewFalse: push(Kind::Integer, 0); break;
        case None: push(Kind::Other, 0); break;
        case BinFloat: pushOther(8); break;
        case ShortBinBytes: pushOther(number<1>()); break;
        case BinBytes: pushOther(number<4>()); break;
        case ShortBinUnicode: pushText(number<1>()); break;
        case BinUnicode: pushText(number<4>()); break;
        case BinUnicode8: pushText(number<8>()); break;
        case EmptyDict: push(Kind::Dict, newContainer()); break;
        case EmptyList:
        case EmptyTuple: push(Kind::List, newContainer()); break;
        case Append: fill(Kind::List, heightBelow(1)); break;
        case Appends: fill(Kind::List, popMark()); break;
        case SetItem: fill(Kind::Dict, heightBelow(2)); break;
        case SetItems: fill(Kind::Dict, popMark()); break;
        case Tuple1: makeTuple(heightBelow(1)); break;
        case Tuple2: makeTuple(heightBelow(2)); break;
        case Tuple3: makeTuple(heightBelow(3)); break;
        case Tuple: makeTuple(popMark()); break;
        case Frame: take(8); break;
        case Proto: require(isKnownPickleVersion(number<1>())); break;
        default:
            throw InputError("snapshot.code", m_path, asCount(static_cast<std::int64_t>(m_instruction)),
                             fmt::format("{:02X}", static_cast<unsigned>(opcode)));
        }
    }

    [[noreturn]] void refuse(std::string_view id) const
    {
        throw InputError(id, m_path, asCount(static_cast<std::int64_t>(m_instruction)));
    }
    void require(bool holds) const
    {
        if (!holds) [[unlikely]]
            refuse("snapshot.damaged");
    }
    void requireBelow(std::uint64_t amount, std::size_t limit) const
    {
        if (amount >= limit) [[unlikely]]
            refuse("snapshot.too-large");
    }

    /// The bytes are valid until the next call.
    std::string_view take(std::uint64_t count)
    {
        if (m_buffer.size() - m_at < count) [[unlikely]]
            refill(count);
        m_at += count;
        return {m_buffer.data() + m_at - count, count};
    }
    void refill(std::uint64_t count)
    {
        constexpr std::size_t chunk = std::size_t{256} << 10;
        requireBelow(count, longestPickleText);
        m_dropped += m_at;
        m_buffer.erase(0, std::exchange(m_at, 0));
        for (bool hasMore = true; hasMore && m_buffer.size() < count;)
            hasMore = m_source.append(m_buffer, chunk);
        if (m_buffer.size() < count)
            refuse("snapshot.cut");
    }
    template <std::size_t Bytes>
    std::uint64_t number()
    {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t value = 0;
        std::memcpy(&value, take(Bytes).data(), Bytes);
        return value;
    }

    void push(Kind kind, std::uint64_t payload)
    {
        if (m_height == m_stack.size()) [[unlikely]] {
            requireBelow(m_height, mostPickleStackValues);
            m_stack.resize(std::min(mostPickleStackValues, 2 * m_height + 1024));
        }
        m_stack[m_height++] = {kind, payload};
    }
    void pushOther(std::uint64_t size)
    {
        take(size);
        push(Kind::Other, 0);
    }
    void pushText(std::uint64_t size)
    {
        const std::uint32_t text = m_builder.addText(take(size));
        requireBelow(text, mostPickleObjects);
        push(Kind::Text, text);
    }
    /// An address from 2^63 on takes nine bytes, of which the last is zero.
    void pushLong(std::string_view bytes)
    {
        std::uint64_t value =
            !bytes.empty() && static_cast<signed char>(bytes.back()) < 0 ? ~std::uint64_t{0} : 0;
        std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
        const bool fits =
            bytes.size() <= sizeof value || (bytes.size() == sizeof value + 1 && bytes.back() == 0);
        push(fits ? Kind::Integer : Kind::Other, value);
    }
    std::uint32_t newContainer()
    {
        const std::uint32_t container = m_builder.addContainer();
        requireBelow(container, mostPickleObjects);
        return container;
    }

    /// The stack's height below its top `count` values, none of which may lie under a mark.
    std::size_t heightBelow(std::size_t count) const
    {
        require(m_height >= count + (m_marks.empty() ? 0 : m_marks.back()));
        return m_height - count;
    }
    PickleValue top() const { return m_stack[heightBelow(1)]; }
    void mark()
    {
        requireBelow(m_marks.size(), mostPickleStackValues);
        m_marks.push_back(static_cast<std::uint32_t>(m_height));
    }
    std::size_t popMark()
    {
        require(!m_marks.empty());
        const std::size_t height = m_marks.back();
        m_marks.pop_back();
        return height;
    }
    /// The values are valid until the next push.
    std::span<const PickleValue> popTo(std::size_t height)
    {
        const std::span<const PickleValue> values(m_stack.data() + height, m_height - height);
        m_height = height;
        return values;
    }
    /// Puts all above `height` into the container below it.
    void fill(Kind kind, std::size_t height)
    {
        const std::span<const PickleValue> values = popTo(height);
        const PickleValue container = top();
        require(container.kind == kind && (kind == Kind::List || values.size() % 2 == 0));
        if (kind == Kind::List)
            m_builder.append(static_cast<std::uint32_t>(container.payload), values);
        else
            m_builder.setItems(static_cast<std::uint32_t>(container.payload), values);
    }
    void makeTuple(std::size_t height)
    {
        const std::uint32_t tuple = newContainer();
        m_builder.append(tuple, popTo(height));
        push(Kind::List, tuple);
    }

    // A snapshot remembers several values for each of millions of events, so each takes only 32 bits here: its
    // kind, and its number or, for an integer, its place in `m_rememberedIntegers`.
    static constexpr unsigned kindBits = 3;
    static constexpr std::uint32_t forgotten = ~std::uint32_t{0};
    static_assert(mostPickleObjects < std::size_t{1} << (32 - kindBits));

    void remember(std::uint64_t key)
    {
        const PickleValue value = top();
        std::uint64_t number = value.kind == Kind::Other ? 0 : value.payload;
        if (value.kind == Kind::Integer) {
            number = m_rememberedIntegers.size();
            requireBelow(number, mostPickleObjects);
            m_rememberedIntegers.push_back(value.payload);
        }
        const auto packed = static_cast<std::uint32_t>(number << kindBits | static_cast<unsigned>(value.kind));
        if (key < m_memo.size()) {
            m_memo[key] = packed;
            return;
        }
        // Writers count up from 0 or from 1. A key far ahead would only claim memory.
        require(key <= m_memo.size() + 1);
        requireBelow(key, mostPickleObjects);
        if (key > m_memo.size())
            m_memo.push_back(forgotten);
        m_memo.push_back(packed);
    }
    void recall(std::uint64_t key)
    {
        require(key < m_memo.size() && m_memo[key] != forgotten);
        const auto kind = static_cast<Kind>(m_memo[key] & ((1U << kindBits) - 1));
        const std::uint32_t number = m_memo[key] >> kindBits;
        push(kind, kind == Kind::Integer ? m_rememberedIntegers[number] : number);
    }

    ByteSource& m_source;
    const Path& m_path;
    PickleBuilder& m_builder;
    std::string m_buffer;
    std::size_t m_at = 0;
    /// The bytes before the buffer, and the position of the instruction in hand.
    std::uint64_t m_dropped = 0;
    std::uint64_t m_instruction = 0;
    /// Only the first `m_height` values are on the stack.
    std::vector<PickleValue> m_stack;
    std::size_t m_height = 0;
    std::vector<std::uint32_t> m_marks;
    std::vector<std::uint32_t> m_memo;
    std::vector<std::uint64_t> m_rememberedIntegers;
};

} // namespace

bool looksLikePickle(std::string_view head)
{
    return head.size() > 2 && static_cast<Opcode>(head[0]) == Opcode::Proto &&
           isKnownPickleVersion(static_cast<unsigned char>(head[1]));
}

PickleValue readPickle(ByteSource& source, const Path& path, PickleBuilder& builder)
{
    return PickleMachine(source, path, builder).run();
}

} // namespace npuscope
