#include "frameworks/pytorch_formulas.h"

#include "base/keys.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "frameworks/tensor_sizes.h"
#include "io/numbers.h"

#include <cmath>

namespace npuscope {

namespace {

std::string_view valueAt(const PyTorchCall& call, std::size_t index)
{
    return index < call.values.size() ? call.values[index] : "";
}

/// "[1, 2]" gives its entries.
std::vector<std::string_view> listAt(const PyTorchCall& call, std::size_t index)
{
    const std::string_view text = valueAt(call, index);
    if (text.size() < 3)
        return {};
    std::vector<std::string_view> entries = split(text.substr(1, text.size() - 2), ',');
    std::ranges::transform(entries, entries.begin(), trimmed);
    return entries;
}

/// Counts the bytes of all inputs, and those of an output in the type of `like`.
Work workWith(double flops, const PyTorchCall& call, const Tensor& like, double outputElements)
{
    const std::optional<double> read = bytesOfTensors(call.inputs);
    const std::optional<int> bits = bitsOf(like.type);
    return {.flops = flops,
            .bytes = read && bits ? *read + outputElements * *bits / 8 : 0,
            .precision = precisionOf(like.type, Precision::Float32)};
}

/// An op's `out=` form records the output after its other arguments, the first `inputCount` of which may be
/// tensors.
bool recordsOutput(const PyTorchCall& call, std::size_t inputCount)
{
    for (std::size_t index = inputCount; index < call.inputs.size(); ++index) {
        if (!call.inputs[index].sizes.empty() && elementsOf(call.inputs[index]) > 0)
            return true;
    }
    return false;
}

/// `code` is the number of a `ScalarType`.
ElementType typeOfScalarCode(std::string_view code)
{
    switch (parseIndex(code).value_or(-1)) {
    case 5: return ElementType::Float16;
    case 6: return ElementType::Float32;
    case 15: return ElementType::BFloat16;
    case 23:
    case 24:
    case 25:
    case 26: return ElementType::Float8;
    default: return ElementType::Unknown;
    }
}

/// The positions of a matmul's arguments.
struct ProductArguments {
    /// The first matrix. The second follows it.
    std::size_t left = 0;
    /// The number of arguments before `out`.
    std::size_t count = 0;
    /// The value of `out_dtype`; empty if none was given.
    std::string_view outputType{};
};

Work productWith(const PyTorchCall& call, const ProductArguments& arguments)
{
    if (call.inputs.size() < arguments.left + 2)
        return {};
    const Tensor& first = call.inputs[arguments.left];
    const std::vector<std::int64_t>& left = first.sizes;
    const std::vector<std::int64_t>& right = call.inputs[arguments.left + 1].sizes;
    if (left.size() < 2 || left.size() != right.size() || left.back() != right[right.size() - 2])
        return {};
    const double results =
        elementsOf(std::span(left).first(left.size() - 1)) * static_cast<double>(right.back());
    Tensor output{.type = first.type};
    if (!arguments.outputType.empty())
        output.type = typeOfScalarCode(arguments.outputType);
    Work work = workWith(2 * results * static_cast<double>(left.back()), call, output,
                         recordsOutput(call, arguments.count) ? 0 : results);
    work.precision = precisionOf(first.type, Precision::Float32);
    work.isUnaligned = anyIsUnaligned({left.back(), right.back()});
    return work;
}

/// Two matrices, and in one overload `out_dtype`.
Work plainProduct(const PyTorchCall& call)
{
    return productWith(call, {.left = 0, .count = 2, .outputType = valueAt(call, 2)});
}

/// A bias, two matrices and two factors. One overload has `out_dtype` before the factors.
Work productWithBias(const PyTorchCall& call)
{
    const bool hasOutputType = !valueAt(call, 5).empty();
    return productWith(call, {.left = 1, .count = 3, .outputType = hasOutputType ? valueAt(call, 3) : ""});
}

/// `out_dtype` follows the scales and the bias. Early releases had it before the scales.
Work scaledProduct(const PyTorchCall& call)
{
    constexpr std::size_t argumentCount = 8;
    const std::string_view outputType = valueAt(call, 6).empty() ? valueAt(call, 3) : valueAt(call, 6);
    Work work = productWith(call, {.left = 0, .count = argumentCount, .outputType = outputType});
    // The output is usually wider than the matrices, and only the values tell by how much.
    if (call.values.empty() && !recordsOutput(call, argumentCount))
        work.bytes = 0;
    return work;
}

Work forwardConvolution(const PyTorchCall& call)
{
    if (call.inputs.size() < 2 || call.inputs[0].sizes.size() < 3 ||
        call.inputs[0].sizes.size() != call.inputs[1].sizes.size())
        return {};
    const Tensor& image = call.inputs[0];
    const Tensor& weight = call.inputs[1];
    auto pixels = static_cast<double>(image.sizes[0]);
    if (valueAt(call, 6) == "True")
        return {.flops = 2 * pixels * elementsOf(std::span(image.sizes).subspan(2)) * elementsOf(weight),
                .precision = precisionOf(image.type, Precision::Float32)};
    for (std::size_t axis = 2; axis < image.sizes.size(); ++axis) {
        // One entry stands for all axes.
        const auto setting = [&](std::size_t index) {
            const std::vector<std::string_view> list = listAt(call, index);
            return list.empty() ? std::nullopt : parseReal(list[std::min(axis - 2, list.size() - 1)]);
        };
        const std::optional<double> stride = setting(3);
        const std::optional<double> padding = setting(4);
        const std::optional<double> dilation = setting(5);
        if (!(stride > 0) || !padding || !dilation)
            return {};
        const double reach = *dilation * (static_cast<double>(weight.sizes[axis]) - 1) + 1;
        pixels *= std::floor((static_cast<double>(image.sizes[axis]) + 2 * *padding - reach) / *stride) + 1;
    }
    return workWith(2 * pixels * elementsOf(weight), call, image,
                    pixels * static_cast<double>(weight.sizes[0]));
}

Work backwardConvolution(const PyTorchCall& call)
{
    const std::vector<std::string_view> wanted = listAt(call, 10);
    if (call.inputs.size() < 3 || wanted.size() < 2)
        return {};
    // A transposed convolution multiplies once for each pixel of its input.
    const Tensor& image = call.inputs[valueAt(call, 7) == "True" ? 1 : 0];
    if (image.sizes.size() < 3)
        return {};
    const double each = 2 * static_cast<double>(image.sizes[0]) *
                        elementsOf(std::span(image.sizes).subspan(2)) * elementsOf(call.inputs[2]);
    const double ofInput = wanted[0] == "True" ? 1 : 0;
    const double ofWeight = wanted[1] == "True" ? 1 : 0;
    return workWith(each * (ofInput + ofWeight), call, image,
                    ofInput * elementsOf(call.inputs[1]) + ofWeight * elementsOf(call.inputs[2]));
}

/// Query, key and value are batch, heads, length and size. In a backward op they follow the gradient.
template <std::size_t CausalFlag, bool IsBackward>
Work fusedAttention(const PyTorchCall& call)
{
    constexpr std::size_t first = IsBackward ? 1 : 0;
    const std::string_view causal = valueAt(call, CausalFlag);
    if (call.inputs.size() < first + 3 || (causal != "True" && causal != "False"))
        return {};
    const std::span tensors = std::span(call.inputs).subspan(first, 3);
    if (std::ranges::any_of(tensors, [](const Tensor& tensor) { return tensor.sizes.size() != 4; }))
        return {};
    const Tensor& query = tensors[0];
    const std::int64_t keyLength = tensors[1].sizes[2];
    if (causal == "True" && query.sizes[2] != keyLength)
        return {};
    const double results =
        elementsOf(std::span(query.sizes).first(3)) * static_cast<double>(tensors[2].sizes[3]);
    const double forward =
        2 * static_cast<double>(keyLength) * (elementsOf(query) + results) / (causal == "True" ? 2 : 1);
    if (!IsBackward)
        return workWith(forward, call, query, results);
    return workWith(2.5 * forward, call, query,
                    elementsOf(query) + elementsOf(tensors[1]) + elementsOf(tensors[2]));
}

/// The output has the broadcast shape of the inputs, and the widest of their types.
Work elementwise(const PyTorchCall& call)
{
    static const Pattern takesTwo("^aten::(?:add|sub|mul|div|pow|clamp_min|\\w+_backward)_?$");
    if (recordsOutput(call, takesTwo.isFoundIn(call.name) ? 2 : 1))
        return {.bytes = bytesOfTensors(call.inputs).value_or(0)};
    std::vector<std::int64_t> reversedSizes;
    const Tensor* widest = nullptr;
    for (const Tensor& input : call.inputs) {
        if (input.sizes.empty())
            continue;
        reversedSizes.resize(std::max(reversedSizes.size(), input.sizes.size()));
        std::transform(input.sizes.rbegin(), input.sizes.rend(), reversedSizes.begin(), reversedSizes.begin(),
                       std::ranges::max);
        if (!widest || bitsOf(input.type) > bitsOf(widest->type))
            widest = &input;
    }
    if (!widest)
        return {};
    return workWith(0, call, call.name.ends_with('_') ? call.inputs[0] : *widest, elementsOf(reversedSizes));
}

/// A copy writes to its first input.
Work plainCopy(const PyTorchCall& call)
{
    return {.bytes = bytesOfTensors(call.inputs).value_or(0)};
}

using Formula = Work (*)(const PyTorchCall&);

Formula formulaNamed(std::string_view name)
{
    constexpr std::pair<std::string_view, Formula> formulas[] = {
        {"aten::mm", plainProduct},
        {"aten::bmm", plainProduct},
        {"aten::_scaled_mm", scaledProduct},
        {"aten::addmm", productWithBias},
        {"aten::baddbmm", productWithBias},
        {"aten::convolution", forwardConvolution},
        {"aten::convolution_backward", backwardConvolution},
        {"aten::_scaled_dot_product_flash_attention", fusedAttention<4, false>},
        {"aten::_scaled_dot_product_efficient_attention", fusedAttention<6, false>},
        {"aten::_scaled_dot_product_cudnn_attention", fusedAttention<6, false>},
        {"aten::_scaled_dot_product_flash_attention_backward", fusedAttention<11, true>},
        {"aten::_scaled_dot_product_efficient_attention_backward", fusedAttention<11, true>},
        {"aten::_scaled_dot_product_cudnn_attention_backward", fusedAttention<14, true>},
        {"aten::copy_", plainCopy}};
    static const Pattern isElementwise(
        "^aten::(?:add|sub|mul|div|neg|pow|exp|log|sqrt|rsqrt|abs|sin|cos|tanh|sigmoid|relu|silu|gelu|clamp_"
        "min|threshold|(?:threshold|silu|gelu|tanh|sigmoid)_backward)_?$");
    if (const std::optional<Formula> formula = valueOfKey(formulas, name))
        return *formula;
    return isElementwise.isFoundIn(name) ? elementwise : nullptr;
}

} // namespace

bool hasPyTorchFormula(std::string_view name)
{
    return formulaNamed(name) != nullptr;
}

bool needsConcreteInputs(std::string_view name)
{
    // The products have the type of their output there.
    return name.starts_with("aten::convolution") || name.starts_with("aten::_scaled_dot_product") ||
           (name.starts_with("aten::") && name.ends_with("mm"));
}

Work workOfPyTorchCall(const PyTorchCall& call)
{
    const Formula formula = formulaNamed(call.name);
    return formula ? withPlausibleAmounts(formula(call)) : Work();
}

} // namespace npuscope
