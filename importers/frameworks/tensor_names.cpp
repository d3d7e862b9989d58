#include "frameworks/tensor_names.h"

#include "base/keys.h"
#include "base/strings.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

Layout layoutNamed(std::string_view name)
{
    using enum Layout;
    constexpr std::pair<std::string_view, Layout> names[] = {{"ND", Plain},
                                                             {"DefaultFormat", Plain},
                                                             {"NCL", ChannelsFirst},
                                                             {"NCHW", ChannelsFirst},
                                                             {"NCDHW", ChannelsFirst},
                                                             {"NHWC", ChannelsLast},
                                                             {"NDHWC", ChannelsLast},
                                                             {"HWCN", FilterFirst},
                                                             {"NC1HWC0", BlockedChannels},
                                                             {"NC1HWC0_C04", BlockedChannels}};
    if (name.starts_with("FRACTAL_NZ") || name == "FracNZ")
        return BlockedMatrix;
    if (name.starts_with("FRACTAL_Z") || name == "FracZ")
        return BlockedFilter;
    return valueOfKey(names, name).value_or(Unknown);
}

std::vector<std::int64_t> sizesOf(std::string_view shape)
{
    std::vector<std::int64_t> sizes;
    if (trimmed(shape).empty())
        return sizes;
    for (const std::string_view size : split(shape, ','))
        sizes.push_back(parseInteger(trimmed(size)).value_or(-1));
    return sizes;
}

/// Returns a function that parses each text that it is given into `parsed`, the first time only.
template <class Value>
auto listParser(const StringPool& strings, tsl::robin_map<StringId, std::vector<Value>>& parsed,
                Value (*parse)(std::string_view))
{
    return [&strings, &parsed, parse, seen = std::vector<char>(strings.size())](StringId text) mutable {
        if (text != StringId::None && seen[indexOf(text)] == 0) [[unlikely]] {
            seen[indexOf(text)] = 1;
            std::ranges::transform(split(strings[text], ';'), std::back_inserter(parsed[text]), parse);
        }
    };
}

} // namespace

ElementType elementTypeNamed(std::string_view name)
{
    using enum ElementType;
    constexpr std::pair<std::string_view, ElementType> aliases[] = {{"undefined", Absent},
                                                                    {"half", Float16},
                                                                    {"fp16", Float16},
                                                                    {"bf16", BFloat16},
                                                                    {"bfp16", BFloat16},
                                                                    {"float", Float32},
                                                                    {"fp32", Float32},
                                                                    {"double", Float64},
                                                                    {"fp64", Float64},
                                                                    {"char", Int8},
                                                                    {"signed char", Int8},
                                                                    {"byte", UInt8},
                                                                    {"unsigned char", UInt8},
                                                                    {"short", Int16},
                                                                    {"short int", Int16},
                                                                    {"int", Int32},
                                                                    {"long", Int64},
                                                                    {"long int", Int64},
                                                                    {"hifloat8", Float8},
                                                                    {"complex<float>", Complex64},
                                                                    {"complex<double>", Complex128}};
    std::string plain = lowered(trimmed(name));
    if (plain.starts_with("c10::"))
        plain.erase(0, plain.find("::") + 2);
    // The narrow floating-point types go on with their exponent and mantissa: float8_e4m3fn.
    plain.erase(std::min(plain.find('_'), plain.size()));
    for (auto type = static_cast<int>(Bool); type <= static_cast<int>(Complex128); ++type) {
        if (keyOf(static_cast<ElementType>(type)) == plain)
            return static_cast<ElementType>(type);
    }
    return valueOfKey(aliases, plain).value_or(Unknown);
}

std::vector<Tensor> tensorsSpelled(std::string_view shapes, std::string_view types)
{
    std::vector<Tensor> tensors;
    const std::vector<std::string_view> typeNames = split(types, ';');
    for (const std::string_view shape : split(shapes, ';')) {
        ElementType type = ElementType::Unknown;
        if (tensors.size() < typeNames.size())
            type = elementTypeNamed(typeNames[tensors.size()]);
        tensors.push_back({sizesOf(shape), type});
    }
    return tensors;
}

void parseTensors(Capture& capture)
{
    auto addSizes = listParser(capture.strings, capture.tensors.sizes, sizesOf);
    auto addTypes = listParser(capture.strings, capture.tensors.types, elementTypeNamed);
    auto addLayouts = listParser(capture.strings, capture.tensors.layouts, layoutNamed);
    for (const Device& device : capture.devices) {
        for (const OptionalColumn<TensorList>* side : {&device.ops.inputs, &device.ops.outputs}) {
            for (const TensorList& list : side->values()) {
                addSizes(list.shapes);
                addTypes(list.types);
                addLayouts(list.formats);
            }
        }
        for (const StringId text : device.ops.frameworkShapes.values())
            addSizes(text);
        for (const StringId text : device.ops.frameworkInputTypes.values())
            addTypes(text);
    }
}

} // namespace npuscope
