#include "frameworks/ascend_formulas.h"

#include "base/pattern.h"
#include "base/strings.h"
#include "frameworks/tensor_sizes.h"

#include <cmath>

namespace npuscope {

namespace {

using Sizes = std::vector<std::int64_t>;

bool isBlocked(const Tensor& tensor)
{
    return tensor.layout >= Layout::BlockedChannels;
}

/// Batch sizes, rows and columns. Empty unless the tensor is a matrix of known size.
Sizes matrixSizesOf(const Tensor& tensor)
{
    constexpr double largest = 1e15;
    Sizes sizes = tensor.sizes;
    const std::size_t rank = sizes.size();
    const bool isInBlocks = tensor.layout == Layout::BlockedMatrix;
    if (rank < (isInBlocks ? 4 : 2) || elementsOf(tensor) < 1 || elementsOf(tensor) > largest ||
        (isBlocked(tensor) && !isInBlocks))
        return {};
    // With no layout, these may be a batch of small matrices, or the blocks of a large one.
    if (tensor.layout == Layout::Unknown && rank >= 4 && sizes[rank - 2] == 16 && sizes[rank - 1] <= 64)
        return {};
    if (isInBlocks) {
        const std::int64_t rows = sizes[rank - 3] * sizes[rank - 2];
        const std::int64_t columns = sizes[rank - 4] * sizes[rank - 1];
        sizes.resize(rank - 4);
        sizes.insert(sizes.end(), {rows, columns});
    }
    return sizes;
}

std::int64_t rowsOf(const Sizes& matrix)
{
    return matrix[matrix.size() - 2];
}

/// Transposes are not recorded, so the inner size is what the first input has beyond the output's rows.
/// `right` is null where its elements are packed, and so cannot confirm that.
Work productOf(const Tensor& left, const Tensor* right, const Tensor& result)
{
    const Sizes first = matrixSizesOf(left);
    const Sizes output = matrixSizesOf(result);
    if (first.empty() || output.empty() || (rowsOf(first) != rowsOf(output) && first.back() != rowsOf(output)))
        return {};
    const std::int64_t inner = rowsOf(first) == rowsOf(output) ? first.back() : rowsOf(first);
    if (right) {
        const Sizes second = matrixSizesOf(*right);
        const std::int64_t padding = isBlocked(left) || isBlocked(*right) || isBlocked(result) ? 31 : 0;
        const auto fits = [&](std::int64_t shared, std::int64_t columns) {
            return std::abs(shared - inner) <= padding && std::abs(columns - output.back()) <= padding;
        };
        if (second.empty() || !(fits(rowsOf(second), second.back()) || fits(second.back(), rowsOf(second))))
            return {};
    }
    return {.flops = 2 * elementsOf(output) * static_cast<double>(inner),
            .isPadded = isBlocked(left) || isBlocked(result),
            .isUnaligned = anyIsUnaligned({rowsOf(output), inner, output.back()})};
}

/// Each row meets one expert.
Work groupedProductOf(const AscendCall& call)
{
    const std::size_t groups = call.outputs.size();
    if (call.inputs.size() < 2 * groups)
        return {};
    // The gradient of the weights has a matrix for each expert, and each row adds to one of them.
    if (const Sizes output = matrixSizesOf(call.outputs[0]);
        groups == 1 && output.size() == 3 && matrixSizesOf(call.inputs[1]).size() == 2)
        return productOf(call.inputs[0], &call.inputs[1], {.sizes = {output[1], output[2]}});
    Work all;
    for (std::size_t group = 0; group < groups; ++group) {
        const Work one = productOf(call.inputs[group], &call.inputs[groups + group], call.outputs[group]);
        if (one.flops == 0)
            return {};
        all.flops += one.flops;
        all.isPadded = all.isPadded || one.isPadded;
    }
    return all;
}

/// The activation after the product halves the columns of the output.
Work gatedProductOf(const AscendCall& call)
{
    Work work = productOf(call.inputs[0], nullptr, call.outputs[0]);
    work.flops *= 2;
    return work;
}

/// The first input has its batch and rows in either order, and the output may be cut in several ways. The inner
/// size always comes last.
Work transposedBatchProductOf(const AscendCall& call)
{
    const Sizes left = matrixSizesOf(call.inputs[0]);
    const Sizes right = matrixSizesOf(call.inputs[1]);
    if (left.size() != 3 || right.size() != 3 || (right[1] != left[2] && right[2] != left[2]))
        return {};
    const std::int64_t inner = left[2];
    const std::int64_t columns = right[1] == inner ? right[2] : right[1];
    const double results = elementsOf(std::array{left[0], left[1], columns});
    if (results != elementsOf(call.outputs[0]))
        return {};
    return {.flops = 2 * results * static_cast<double>(inner), .isUnaligned = anyIsUnaligned({inner, columns})};
}

struct Image {
    /// Batch times height times width.
    double pixels = 0;
    double channels = 0;
};

Image imageOf(const Tensor& tensor)
{
    const Sizes& sizes = tensor.sizes;
    double channels = 0;
    if (tensor.layout == Layout::BlockedChannels && sizes.size() == 5)
        channels = elementsOf(std::array{sizes[1], sizes[4]});
    else if (tensor.layout == Layout::ChannelsFirst && sizes.size() == 4)
        channels = static_cast<double>(sizes[1]);
    else if (tensor.layout == Layout::ChannelsLast && sizes.size() == 4)
        channels = static_cast<double>(sizes[3]);
    return channels > 0 ? Image{elementsOf(tensor) / channels, channels} : Image();
}

double outputChannelsOf(const Tensor& weight)
{
    if (weight.sizes.size() != 4)
        return 0;
    if (weight.layout == Layout::BlockedFilter)
        return elementsOf(std::span(weight.sizes).subspan(1, 2));
    return static_cast<double>(weight.layout == Layout::FilterFirst ? weight.sizes.back()
                                                                    : weight.sizes.front());
}

/// `result` is the output of the forward convolution, or its gradient.
Work convolutionOf(const Tensor& weight, const Tensor& result, const Tensor* plainWeight)
{
    const Image image = imageOf(result);
    // The weight of a grouped convolution is packed with zeros, and has fewer output channels than the result.
    if (std::abs(outputChannelsOf(weight) - image.channels) >= 16)
        return {};
    Work work{.flops = 2 * image.pixels * elementsOf(weight), .isPadded = isBlocked(weight)};
    if (work.isPadded && plainWeight && plainWeight->sizes.size() == 4 &&
        std::abs(outputChannelsOf(*plainWeight) - image.channels) < 16 &&
        elementsOf(*plainWeight) <= elementsOf(weight))
        work.usefulFlops = 2 * image.pixels * elementsOf(*plainWeight);
    return work;
}

Work convolutionOf(const AscendCall& call)
{
    // The gradients take the shape of their output as a list of integers, or as an attribute.
    std::vector<Tensor> data = call.inputs;
    std::erase_if(data, [](const Tensor& tensor) { return tensor.sizes.size() < 4; });
    if (data.size() < 2)
        return {};
    const auto plain = [&](std::size_t index) {
        return index < call.frameworkInputs.size() ? &call.frameworkInputs[index] : nullptr;
    };
    if (call.type == "Conv2D")
        return convolutionOf(data[1], call.outputs[0], plain(1));
    // MindSpore lists the gradient first.
    if (call.type.starts_with("Conv2DBackpropInput")) {
        const std::size_t weight = data[1].layout == Layout::BlockedFilter ? 1 : 0;
        return convolutionOf(data[weight], data[1 - weight], plain(2));
    }
    const std::size_t smaller = imageOf(data[0]).pixels < imageOf(data[1]).pixels ? 0 : 1;
    const Work work = convolutionOf(call.outputs[0], data[smaller], plain(2));
    if (work.flops > 0 || imageOf(data[0]).pixels != imageOf(data[1]).pixels)
        return work;
    return convolutionOf(call.outputs[0], data[0], plain(2));
}

/// The layout is not recorded. The key's length stands where the query has its own, which is never last.
std::optional<std::int64_t> keyLengthOf(const Sizes& query, const Sizes& key, std::int64_t queryLength)
{
    if (query.size() != key.size())
        return std::nullopt;
    std::optional<std::int64_t> length;
    for (std::size_t place = 0; place + 1 < query.size(); ++place) {
        if (query[place] != queryLength)
            continue;
        if (length && length != key[place])
            return std::nullopt;
        length = key[place];
    }
    return length;
}

/// Halves `work` where the mask is known to be causal.
Work underMask(Work work, const AscendCall& call, std::int64_t queryLength, std::int64_t keyLength)
{
    constexpr std::int64_t compressedSize = 2048;
    const auto mask = std::ranges::find_if(call.inputs, [](const Tensor& tensor) {
        return tensor.sizes.size() >= 2 &&
               (tensor.type == ElementType::Bool || tensor.type == ElementType::UInt8);
    });
    if (mask == call.inputs.end())
        return work;
    // The causal and band modes take a mask of a fixed size.
    const bool isCompressed = mask->sizes == Sizes{compressedSize, compressedSize} &&
                              (queryLength != compressedSize || keyLength != compressedSize);
    const bool skipsTiles = call.countedFlops && *call.countedFlops < work.flops;
    if (!isCompressed && !skipsTiles) {
        work.hasUnknownMask = !call.countedFlops;
        return work;
    }
    work.flops /= 2;
    const bool isNarrowBand = call.countedFlops && *call.countedFlops < work.flops;
    return queryLength != keyLength || isNarrowBand ? Work() : work;
}

Work attentionOf(const AscendCall& call)
{
    const bool isBackward = call.type.ends_with("Grad");
    // The softmax statistics are batch, heads, query length and 8. Packed sequences have none of this form.
    const std::vector<Tensor>& holders = isBackward ? call.inputs : call.outputs;
    const auto statistics = std::ranges::find_if(holders, [](const Tensor& tensor) {
        return tensor.type == ElementType::Float32 && tensor.sizes.size() == 4 && tensor.sizes[3] == 8;
    });
    if (call.inputs.size() < 3 || holders.size() < 4 || statistics == holders.end())
        return {};
    const std::int64_t queryLength = statistics->sizes[2];
    const std::optional<std::int64_t> keyLength =
        keyLengthOf(call.inputs[0].sizes, call.inputs[1].sizes, queryLength);
    if (!keyLength)
        return {};
    // The fourth is the result, or its gradient. The backward op has four products, and computes one again.
    const double forward =
        2 * static_cast<double>(*keyLength) * (elementsOf(call.inputs[0]) + elementsOf(holders[3]));
    return underMask({.flops = isBackward ? 2.5 * forward : forward}, call, queryLength, *keyLength);
}

/// MindSpore passes a batch of images to a plain product without flattening their shape.
Tensor flattened(Tensor tensor)
{
    if (tensor.layout == Layout::Plain && tensor.sizes.size() > 2 && !matrixSizesOf(tensor).empty())
        tensor.sizes = {tensor.sizes.front(), std::llround(elementsOf(std::span(tensor.sizes).subspan(1)))};
    return tensor;
}

Work flopsOf(const AscendCall& call)
{
    static const Pattern product(R"(^(?:(?:Batch)?MatMul|QuantBatchMatmul)(?:V\d)?$|^GemmV3$)");
    static const Pattern convolution("^Conv2D(?:Backprop(?:Input|Filter)D?)?$");
    if (call.inputs.size() < 2)
        return {};
    if (call.type == "MatMul") {
        const Tensor right = flattened(call.inputs[1]);
        return productOf(flattened(call.inputs[0]), &right, call.outputs[0]);
    }
    if (product.isFoundIn(call.type))
        return productOf(call.inputs[0], &call.inputs[1], call.outputs[0]);
    if (call.type.starts_with("WeightQuantBatchMatmul"))
        return productOf(call.inputs[0], nullptr, call.outputs[0]);
    if (call.type == "GroupedMatmul")
        return groupedProductOf(call);
    if (call.type.starts_with("GroupedMatmulSwigluQuant"))
        return gatedProductOf(call);
    if (call.type == "TransposeBatchMatMul")
        return transposedBatchProductOf(call);
    if (convolution.isFoundIn(call.type))
        return convolutionOf(call);
    if (call.type == "FlashAttentionScore" || call.type == "FlashAttentionScoreGrad")
        return attentionOf(call);
    return {};
}

/// The activations and quantizers of experts take a group index as their last input. They then work only on as
/// many rows of their buffer as it counts.
bool hasGroupIndex(const AscendCall& call)
{
    static const Pattern takesOne("(?i)swiglu|dynamic.*quant");
    const Tensor& last = call.inputs.back();
    return call.inputs.size() > 1 && !last.sizes.empty() &&
           (last.type == ElementType::Int32 || last.type == ElementType::Int64) &&
           takesOne.isFoundIn(call.type);
}

double bytesMovedBy(const AscendCall& call, bool hasFlops)
{
    static const Pattern readsPart(R"(^(?:Gather\w*|(?:Strided)?Slice(?:D|V\d)?|Index|AsStrided|Embedding)$)");
    static const Pattern onlyWrites("^(?:ZerosLike|OnesLike|FillD?)$");
    // How much of their tensors these touch depends on values.
    static const Pattern touchesPart(
        "(?i)scatter|cache|paged|indexput|inplace|viewcopy|sparse|grouped|moe|argmax|embedding.*grad|nllloss");
    const std::optional<double> read = bytesOfTensors(call.inputs);
    const double written = bytesOfTensors(call.outputs).value_or(0);
    if (!read || written == 0 || touchesPart.isFoundIn(call.type) || hasGroupIndex(call) ||
        (!hasFlops && containsNoCase(call.type, "attention")))
        return 0;
    if (readsPart.isFoundIn(call.type))
        return 2 * written + *bytesOfTensors(std::span(call.inputs).subspan(1));
    return onlyWrites.isFoundIn(call.type) ? written : *read + written;
}

} // namespace

Work workOfAscendCall(const AscendCall& call)
{
    if (call.inputs.empty() || call.outputs.empty())
        return {};
    Work work = flopsOf(call);
    work.bytes = bytesMovedBy(call, work.flops > 0);
    const auto data =
        std::ranges::find_if(call.inputs, [](const Tensor& tensor) { return tensor.sizes.size() >= 2; });
    if (work.flops > 0)
        work.precision = precisionOf(data->type, call.ofFloat32);
    return withPlausibleAmounts(work);
}

} // namespace npuscope
