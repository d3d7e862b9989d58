#include "pages/recording_guide.h"

#include "pages/finding_entry.h"

namespace npuscope {

namespace {

struct Recipe {
    const char* title;
    /// What the recording leaves, for the user to open.
    const char* output;
    const char* code;
};

constexpr std::array recipes{
    Recipe{"torch_npu", "prof/*_ascend_pt", R"(from torch_npu import profiler as p

with p.profile(
    activities=[p.ProfilerActivity.CPU, p.ProfilerActivity.NPU],
    schedule=p.schedule(wait=5, warmup=1, active=3, repeat=1),
    experimental_config=p._ExperimentalConfig(profiler_level=p.ProfilerLevel.Level1),
    on_trace_ready=p.tensorboard_trace_handler("prof"),
) as prof:
    for batch in loader:
        train_step(batch)
        prof.step())"},
    Recipe{"vllm-ascend", "prof/*_ascend_pt",
           R"(VLLM_CUSTOM_SCOPES_FOR_PROFILING=1 vllm serve MODEL --profiler-config \
    '{"profiler": "torch", "torch_profiler_dir": "prof", "torch_profiler_with_stack": false}'

curl -X POST localhost:8000/start_profile
sleep 3
curl -X POST localhost:8000/stop_profile
python -c 'from torch_npu.profiler.profiler import analyse; analyse("prof")')"},
    Recipe{"MindSpore", "prof/*_ascend_ms", R"(from mindspore import profiler as p

with p.profile(
    activities=[p.ProfilerActivity.CPU, p.ProfilerActivity.NPU],
    schedule=p.schedule(wait=5, warmup=1, active=3, repeat=1),
    experimental_config=p._ExperimentalConfig(profiler_level=p.ProfilerLevel.Level1),
    on_trace_ready=p.tensorboard_trace_handler("prof"),
) as prof:
    for batch in dataset:
        train_step(*batch)
        prof.step())"},
    Recipe{"TensorFlow", "/tmp/prof/PROF_*", R"(config = tf.ConfigProto()
npu = config.graph_options.rewrite_options.custom_optimizers.add()
npu.name = "NpuOptimizer"
npu.parameter_map["profiling_mode"].b = True
npu.parameter_map["profiling_options"].s = (
    b'{"output": "/tmp/prof", "task_trace": "on", "training_trace": "on"}')
session = tf.Session(config=config))"},
    Recipe{"msprof", "prof/PROF_*", R"(msprof --output=prof --application="python train.py")"},
    Recipe{"PyTorch (GPU)", "trace.json", R"(from torch import profiler as p

with p.profile(
    activities=[p.ProfilerActivity.CPU, p.ProfilerActivity.CUDA],
    schedule=p.schedule(wait=5, warmup=1, active=3, repeat=1),
    record_shapes=True,
    on_trace_ready=lambda prof: prof.export_chrome_trace("trace.json"),
) as prof:
    for batch in loader:
        train_step(batch)
        prof.step())"},
};

} // namespace

RecordingGuide::RecordingGuide() : Card(tr("How to record a profile"))
{
    QStringList titles;
    for (const Recipe& recipe : recipes)
        titles += QString::fromUtf8(recipe.title);
    QTabBar* tabs = makeSmallTabs(titles);
    // A stack lays out the text of all its pages whenever its size changes, so each is made on first need.
    auto* pages = new QStackedWidget;
    const auto showRecipe = [pages](int index) {
        const Recipe& recipe = recipes.at(index);
        auto* page = pages->findChild<QWidget*>(QString::fromUtf8(recipe.title));
        if (!page) {
            QLabel* next = makeParagraph(tr("Then open %1.").arg(QString::fromUtf8(recipe.output)));
            page = widgetOf(column({FindingEntry::makeCodeBox(recipe.code), next, nullptr}, 6));
            page->setObjectName(QString::fromUtf8(recipe.title));
            pages->addWidget(page);
        }
        pages->setCurrentWidget(page);
    };
    showRecipe(0);
    connect(tabs, &QTabBar::currentChanged, pages, showRecipe);
    setBody(widgetOf(column({tabs, {pages, 1}}, 8)));
}

} // namespace npuscope
