#include "demo/demo_model.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr DemoType demoTypes[] = {
    {"Conv2D", 19.8, 26.1, 0, "volta_scudnn_128x64_relu_interior_nn_v1"},
    {"Conv2DBackpropInput", 10.9, 16.0, 0, "volta_scudnn_128x128_stridedB_dgrad_nn_v1"},
    {"Conv2DBackpropFilter", 9.6, 14.2, 0, "volta_scudnn_128x64_stridedB_wgrad_nn_v1"},
    {"TransData", 6.2, 0, 0, ""},
    {"BiasAdd", 1.7, 2.3, 0, "tensorflow::BiasNHWCKernel<float>"},
    {"Relu", 1.6, 2.1, 0, "Eigen::EigenMetaKernel<scalar_max_op<float>>"},
    {"ReluGrad", 2.1, 2.6, 0, "Eigen::EigenMetaKernel<scalar_select_op<float>>"},
    {"BiasAddGrad", 2.4, 2.9, 0, "tensorflow::BiasGradNHWC_SharedAtomics<float>"},
    {"Mul", 2.9, 4.7, 0, "Eigen::EigenMetaKernel<scalar_product_op<float>>"},
    {"BatchMatMul", 1.5, 1.9, 0, "volta_sgemm_32x32_sliced1x4_nn"},
    {"ReduceMean", 0.6, 0.9, 0, "tensorflow::functor::RowReduceKernel<float>"},
    {"ApplyAdam", 3.7, 2.4, 0, "tensorflow::functor::ApplyAdamKernel<float>"},
    {"ConcatV2", 2.2, 1.9, 251, "tensorflow::concat_fixed_kernel<float, int>"},
    {"StridedSlice", 2.0, 2.1, 163, "tensorflow::functor::StridedSliceKernel<float>"},
    {"TopK", 2.6, 3.0, 56, "tensorflow::impl::TopKKernel<float>"},
};

constexpr int layerCount = 28;
constexpr int scaleCount = 4;

class GraphBuilder {
public:
    std::vector<DemoNode> build() &&
    {
        for (int layer = 0; layer < layerCount; ++layer)
            addForward(layer);
        for (int scale = 0; scale < scaleCount; ++scale)
            addWarp("", scale, 32, 14, true);
        for (int layer = layerCount - 1; layer >= 0; --layer)
            addBackward(layer);
        for (int scale = 0; scale < scaleCount; ++scale)
            addWarp("gradients/", scale, 21, 10, false);
        m_nodes.back().endsBackward = true;

        std::map<const DemoType*, double> weights;
        for (const DemoNode& node : m_nodes)
            weights[node.type] += node.share;
        for (DemoNode& node : m_nodes)
            node.share /= weights[node.type];
        return std::move(m_nodes);
    }

private:
    void add(std::string name, std::string_view type, std::vector<int> shape, double weight)
    {
        m_nodes.push_back(
            {std::move(name), std::ranges::find(demoTypes, type, &DemoType::name), std::move(shape), weight});
    }

    /// An encoder and a decoder of fourteen layers each.
    static std::vector<int> shapeOfLayer(int layer)
    {
        const int depth = std::min(layer, layerCount - 1 - layer) / 3;
        return {4, 128 >> depth, 416 >> depth, 32 << depth};
    }

    static std::string scopeOfLayer(int layer)
    {
        return layer < layerCount / 2 ? fmt::format("depth_net/cnv{}", layer + 1)
                                      : fmt::format("depth_net/upcnv{}", layerCount - layer);
    }

    static double weightOfLayer(int layer) { return 1 + (layer * 5 % 7) * 0.35; }

    void addLayoutChange(int layer)
    {
        add(fmt::format("trans_TransData_{}", m_layoutChanges++), "TransData", shapeOfLayer(layer),
            weightOfLayer(layer));
    }

    void addForward(int layer)
    {
        addLayoutChange(layer);
        for (const std::string_view type : {"Conv2D", "BiasAdd", "Relu"})
            add(fmt::format("{}/{}", scopeOfLayer(layer), type), type, shapeOfLayer(layer),
                weightOfLayer(layer));
    }

    void addBackward(int layer)
    {
        constexpr std::pair<std::string_view, std::string_view> gradients[] = {
            {"Relu", "ReluGrad"},
            {"BiasAdd", "BiasAddGrad"},
            {"Conv2D", "Conv2DBackpropInput"},
            {"Conv2D", "Conv2DBackpropFilter"}};
        for (const auto& [forward, type] : gradients)
            add(fmt::format("gradients/{}/{}_grad/{}", scopeOfLayer(layer), forward, type), type,
                shapeOfLayer(layer), weightOfLayer(layer));
        addLayoutChange(layer);
        add(fmt::format("Adam/update_{}/weights/ApplyAdam", scopeOfLayer(layer)), "ApplyAdam",
            {3, 3, shapeOfLayer(layer).back(), shapeOfLayer(layer).back()}, weightOfLayer(layer));
    }

    /// The loss warps one frame onto another: many slices and joins, with a little arithmetic between.
    void addWarp(std::string_view prefix, int scale, int slices, int joins, bool withLoss)
    {
        const std::string scope = fmt::format("{}loss/warp_{}", prefix, scale);
        const std::vector<int> image{4, 128 >> scale, 416 >> scale, 3};
        const double size = 4.0 - scale * 0.8;
        for (int index = 0; index < slices; ++index) {
            add(fmt::format("{}/strided_slice_{}", scope, index), "StridedSlice", image,
                size * (1 + index % 3));
            if (index < 2 * joins && index % 2 == 1) {
                add(fmt::format("{}/mul_{}", scope, index / 2), "Mul", image, size);
                add(fmt::format("{}/concat_{}", scope, index / 2), "ConcatV2", image, size * (1 + index % 5));
            }
            if (index % 8 == 4)
                add(fmt::format("{}/MatMul_{}", scope, index / 8), "BatchMatMul", {4, 4, image[1] * image[2]},
                    size);
        }
        if (withLoss) {
            add(scope + "/TopKV2", "TopK", {4, image[1] * image[2]}, size);
            add(scope + "/Mean", "ReduceMean", {4, image[1] * image[2]}, size);
        }
    }

    std::vector<DemoNode> m_nodes;
    int m_layoutChanges = 0;
};

} // namespace

std::string exactMicros(Nanos time)
{
    return fmt::format("{}.{:03}", time / 1000, time % 1000);
}

std::vector<DemoNode> demoGraph()
{
    return GraphBuilder().build();
}

} // namespace npuscope
