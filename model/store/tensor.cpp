#include "store/tensor.h"

#include <algorithm>

namespace npuscope {

namespace {

struct ElementTraits {
    std::string_view key;
    int bits = 0;
};

/// In the order of `ElementType`.
constexpr ElementTraits elementTraits[] = {{},
                                           {},
                                           {"bool", 8},
                                           {"int4", 4},
                                           {"int8", 8},
                                           {"uint8", 8},
                                           {"int16", 16},
                                           {"uint16", 16},
                                           {"int32", 32},
                                           {"uint32", 32},
                                           {"int64", 64},
                                           {"uint64", 64},
                                           {"float4", 4},
                                           {"float8", 8},
                                           {"float16", 16},
                                           {"bfloat16", 16},
                                           {"float32", 32},
                                           {"float64", 64},
                                           {"complex64", 64},
                                           {"complex128", 128}};
static_assert(std::size(elementTraits) == static_cast<std::size_t>(ElementType::Complex128) + 1);

} // namespace

std::string_view keyOf(ElementType type)
{
    return elementTraits[static_cast<std::size_t>(type)].key;
}

std::optional<int> bitsOf(ElementType type)
{
    const int bits = elementTraits[static_cast<std::size_t>(type)].bits;
    return bits > 0 ? std::optional(bits) : std::nullopt;
}

std::vector<Tensor> TensorDictionary::tensorsOf(TensorList list) const
{
    std::vector<Tensor> tensors;
    const auto fill = [&](const auto& dictionary, StringId text, auto member) {
        const auto found = dictionary.find(text);
        if (found == dictionary.end())
            return;
        tensors.resize(std::max(tensors.size(), found->second.size()));
        for (std::size_t index = 0; index < found->second.size(); ++index)
            tensors[index].*member = found->second[index];
    };
    fill(sizes, list.shapes, &Tensor::sizes);
    fill(types, list.types, &Tensor::type);
    fill(layouts, list.formats, &Tensor::layout);
    return tensors;
}

ElementType TensorDictionary::firstType(TensorList list) const
{
    const auto found = types.find(list.types);
    return found == types.end() || found->second.empty() ? ElementType::Unknown : found->second.front();
}

} // namespace npuscope
