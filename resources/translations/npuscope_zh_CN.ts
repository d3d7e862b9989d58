<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Dialogs</name>
    <message>
        <source>Open a profiling folder</source>
        <translation>打开性能采集目录</translation>
    </message>
    <message>
        <source>Open a profile, log or archive</source>
        <translation>打开性能数据、日志或压缩包</translation>
    </message>
    <message>
        <source>All files (*);;Profiles (*.json *.gz *.zst *.csv *.db *.sqlite *.pb *.npuscope *.zip *.tar *.tgz *.7z)</source>
        <translation>所有文件 (*);;性能数据 (*.json *.gz *.zst *.csv *.db *.sqlite *.pb *.npuscope *.zip *.tar *.tgz *.7z)</translation>
    </message>
    <message>
        <source>Runs found</source>
        <translation>找到的数据</translation>
    </message>
    <message>
        <source>%1 (%2 ranks)</source>
        <translation>%1（%2 个 rank）</translation>
    </message>
    <message>
        <source>Choose runs</source>
        <translation>选择数据</translation>
    </message>
    <message>
        <source>This folder holds %1 runs. Choose one to open, or two to compare.</source>
        <translation>此目录中有 %1 份数据。选择一份打开，或选择两份对比。</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>First at</source>
        <translation>首次位于</translation>
    </message>
    <message>
        <source>What was skipped or repaired</source>
        <translation>跳过或修复的内容</translation>
    </message>
    <message>
        <source>A viewer for Ascend NPU and GPU profiles.

Free software under the GNU General Public License, version 3 or later, with no warranty.</source>
        <translation>昇腾 NPU 与 GPU 性能数据查看器。

自由软件，依 GNU 通用公共许可证第 3 版或更高版本发布，不提供任何担保。</translation>
    </message>
    <message>
        <source>About npuscope</source>
        <translation>关于 npuscope</translation>
    </message>
    <message>
        <source>Name of the run</source>
        <translation>数据名称</translation>
    </message>
    <message>
        <source>Rename run</source>
        <translation>重命名数据</translation>
    </message>
    <message>
        <source>Remote path</source>
        <translation>远程路径</translation>
    </message>
    <message>
        <source>It connects with your own ssh settings and keys, and writes nothing on the server. If npuscope is on the server&apos;s PATH, it reads there and little is moved.</source>
        <translation>使用你自己的 ssh 配置和密钥连接，不会在服务器上写入任何内容。如果服务器的 PATH 中有 npuscope，就在服务器上解析，只传输少量数据。</translation>
    </message>
    <message>
        <source>Open remote</source>
        <translation>打开远程数据</translation>
    </message>
    <message>
        <source>Folder or file, as [USER@]HOST:PATH</source>
        <translation>文件夹或文件，格式为 [用户@]主机:路径</translation>
    </message>
</context>
<context>
    <name>EventSheets</name>
    <message>
        <source>Duration</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Ran on</source>
        <translation>执行单元</translation>
    </message>
    <message>
        <source>Wait before</source>
        <translation>前置等待</translation>
    </message>
    <message>
        <source>%1 on its stream; the device was idle for %2</source>
        <translation>本流上等待 %1；Device 空闲 %2</translation>
    </message>
    <message>
        <source>Lane</source>
        <translation>泳道</translation>
    </message>
    <message>
        <source>Category</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>%1, in step %2</source>
        <translation>%1，位于迭代 %2</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Input %1</source>
        <translation>输入 %1</translation>
    </message>
    <message>
        <source>Output %1</source>
        <translation>输出 %1</translation>
    </message>
    <message>
        <source>As recorded</source>
        <translation>原始记录</translation>
    </message>
    <message>
        <source>The profiler recorded no arguments for it.</source>
        <translation>采集工具未记录其参数。</translation>
    </message>
    <message>
        <source>Busiest pipeline: %1</source>
        <translation>最忙的流水：%1</translation>
    </message>
    <message>
        <source>Launched from</source>
        <translation>下发位置</translation>
    </message>
    <message>
        <source>Called from</source>
        <translation>调用位置</translation>
    </message>
    <message>
        <source>the line of its forward op</source>
        <translation>对应前向算子所在行</translation>
    </message>
    <message>
        <source>the number locates the function, not the call</source>
        <translation>行号指向函数，而非调用处</translation>
    </message>
    <message>
        <source>Node</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Its inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>下发</translation>
    </message>
    <message>
        <source>Runtime</source>
        <translation>运行时</translation>
    </message>
    <message>
        <source>Follows</source>
        <translation>前序</translation>
    </message>
    <message>
        <source>Launches</source>
        <translation>下发的任务</translation>
    </message>
    <message>
        <source>Leads to</source>
        <translation>后续</translation>
    </message>
    <message>
        <source>Its launch was not recorded. A graph runs with no host call for each op, and its op names show the place in the model; in PyTorch, profile CPU activity too.</source>
        <translation>未记录其下发过程。图模式下算子没有各自的 Host 调用，算子名即表明其在模型中的位置；PyTorch 请同时采集 CPU 活动。</translation>
    </message>
    <message>
        <source>No Python stack was recorded for it. In PyTorch, with_stack=True records those of forward ops.</source>
        <translation>未记录其 Python 调用栈。PyTorch 中设置 with_stack=True 可记录前向算子的调用栈。</translation>
    </message>
    <message>
        <source>Call stack</source>
        <translation>调用栈</translation>
    </message>
    <message>
        <source>Compared with the chip’s peak</source>
        <translation>与芯片峰值对比</translation>
    </message>
    <message>
        <source>Framework op</source>
        <translation>框架算子</translation>
    </message>
</context>
<context>
    <name>LanePainter</name>
    <message>
        <source>%1 in view</source>
        <translation>视野内 %1</translation>
    </message>
    <message>
        <source>Step %1 · %2</source>
        <translation>迭代 %1 · %2</translation>
    </message>
    <message>
        <source>%1 · ops not recorded</source>
        <translation>%1 · 未记录算子</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>up to %1</source>
        <translation>最高 %1</translation>
    </message>
</context>
<context>
    <name>RankMaps</name>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
    <message>
        <source>stage %1 · rank %2</source>
        <translation>stage %1 · rank %2</translation>
    </message>
    <message>
        <source>Rank %1 waits %2 for rank %3</source>
        <translation>rank %1 等待 rank %3 共 %2</translation>
    </message>
    <message>
        <source>Rank %1 to rank %2: %3 at %4 over %5</source>
        <translation>rank %1 到 rank %2：经 %5 传输 %3，带宽 %4</translation>
    </message>
</context>
<context>
    <name>RankSides</name>
    <message>
        <source>At most eight ranks are shown together</source>
        <translation>最多同时显示八个 rank</translation>
    </message>
    <message>
        <source>“%1” is not an open rank</source>
        <translation>“%1”不是已打开的 rank</translation>
    </message>
    <message>
        <source>%1 · on its own clock</source>
        <translation>%1 · 使用自身时钟</translation>
    </message>
    <message>
        <source>no shared collective aligns these clocks</source>
        <translation>没有共同的集合通信可用于对齐时钟</translation>
    </message>
    <message>
        <source>aligned on the ends of collectives · click one to highlight its partners</source>
        <translation>按通信算子的结束时间对齐 · 单击可高亮其他 rank 上的对应算子</translation>
    </message>
    <message>
        <source>aligned on the ends of collectives, to within %1 · click one to highlight its partners</source>
        <translation>按通信算子的结束时间对齐，误差在 %1 以内 · 单击可高亮其他 rank 上的对应算子</translation>
    </message>
</context>
<context>
    <name>SshPrompt</name>
    <message>
        <source>Answer to ssh</source>
        <translation>回答 ssh</translation>
    </message>
    <message>
        <source>ssh asks</source>
        <translation>ssh 请求确认</translation>
    </message>
</context>
<context>
    <name>StepCharts</name>
    <message>
        <source>↑ warm-up: %1</source>
        <translation>↑ 预热：%1</translation>
    </message>
    <message>
        <source>Warm-up, set aside</source>
        <translation>预热，不计入</translation>
    </message>
    <message>
        <source>Step %1 · %2</source>
        <translation>迭代 %1 · %2</translation>
    </message>
    <message>
        <source>↑ warm-up</source>
        <translation>↑ 预热</translation>
    </message>
    <message>
        <source>%1, step %2: %3</source>
        <translation>%1，迭代 %2：%3</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
</context>
<context>
    <name>TimeCharts</name>
    <message>
        <source>%1 busy at %2</source>
        <translation>%2 时利用率 %1</translation>
    </message>
    <message>
        <source>A peak of %1 that lasts %2</source>
        <translation>波峰利用率 %1，持续 %2</translation>
    </message>
    <message>
        <source>capacity %1</source>
        <translation>容量 %1</translation>
    </message>
    <message>
        <source>↑ capacity %1</source>
        <translation>↑ 容量 %1</translation>
    </message>
    <message>
        <source>Busy at %1</source>
        <translation>%1 时的利用率</translation>
    </message>
    <message>
        <source>Memory at %1</source>
        <translation>%1 时的显存</translation>
    </message>
    <message>
        <source>from %1 to %2</source>
        <translation>从 %1 到 %2</translation>
    </message>
</context>
<context>
    <name>TimelineRows</name>
    <message>
        <source>Steps</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Utilization</source>
        <translation>利用率</translation>
    </message>
    <message>
        <source>Phases, inferred</source>
        <translation>阶段（推断）</translation>
    </message>
    <message>
        <source>Layers, inferred</source>
        <translation>层（推断）</translation>
    </message>
</context>
<context>
    <name>TimelineTips</name>
    <message>
        <source>Right-click to pin or hide</source>
        <translation>右键可置顶或隐藏</translation>
    </message>
    <message>
        <source>Step %1 · %2</source>
        <translation>迭代 %1 · %2</translation>
    </message>
    <message>
        <source>Its ops were not recorded</source>
        <translation>未记录其算子</translation>
    </message>
    <message>
        <source>%1 busy</source>
        <translation>利用率 %1</translation>
    </message>
    <message>
        <source>Zoom about the pointer</source>
        <translation>以指针为中心缩放</translation>
    </message>
    <message>
        <source>W  S,  Ctrl+wheel,  pinch</source>
        <translation>W  S，Ctrl+滚轮，双指捏合</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>平移</translation>
    </message>
    <message>
        <source>A  D,  ← →,  Ctrl+drag,  Shift+drag</source>
        <translation>A  D，← →，Ctrl+拖动，Shift+拖动</translation>
    </message>
    <message>
        <source>Statistics of a range</source>
        <translation>区间统计</translation>
    </message>
    <message>
        <source>drag</source>
        <translation>拖动</translation>
    </message>
    <message>
        <source>Zoom to the selection</source>
        <translation>缩放到所选内容</translation>
    </message>
    <message>
        <source>F,  Shift+Z,  Alt+drag</source>
        <translation>F，Shift+Z，Alt+拖动</translation>
    </message>
    <message>
        <source>Back to the last zoom</source>
        <translation>返回上一次缩放</translation>
    </message>
    <message>
        <source>Backspace</source>
        <translation>退格键</translation>
    </message>
    <message>
        <source>Whole run</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Ctrl+0</source>
        <translation>Ctrl+0</translation>
    </message>
    <message>
        <source>Search; next; previous</source>
        <translation>搜索；下一个；上一个</translation>
    </message>
    <message>
        <source>/ or Ctrl+F;  Enter;  Shift+Enter</source>
        <translation>/ 或 Ctrl+F；Enter；Shift+Enter</translation>
    </message>
    <message>
        <source>Previous and next event</source>
        <translation>上一个和下一个事件</translation>
    </message>
    <message>
        <source>,  .</source>
        <translation>,  .</translation>
    </message>
    <message>
        <source>Event above and below</source>
        <translation>上方和下方的事件</translation>
    </message>
    <message>
        <source>↑ ↓</source>
        <translation>↑ ↓</translation>
    </message>
    <message>
        <source>[  ]</source>
        <translation>[  ]</translation>
    </message>
    <message>
        <source>Make the selection a range</source>
        <translation>将所选事件设为区间</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>空格键</translation>
    </message>
    <message>
        <source>Pin, hide or fold the selection&apos;s lane</source>
        <translation>置顶、隐藏或折叠所选泳道</translation>
    </message>
    <message>
        <source>Menu key</source>
        <translation>菜单键</translation>
    </message>
    <message>
        <source>Align two runs on the chosen events</source>
        <translation>按所选事件对齐两份数据</translation>
    </message>
    <message>
        <source>L (starts),  R (ends)</source>
        <translation>L（开始），R（结束）</translation>
    </message>
    <message>
        <source>Timeline keys</source>
        <translation>时间线快捷键</translation>
    </message>
    <message>
        <source>Copy the selected event</source>
        <translation>复制所选事件</translation>
    </message>
    <message>
        <source>Ctrl+C</source>
        <translation>Ctrl+C</translation>
    </message>
    <message>
        <source>Duration: %1</source>
        <translation>耗时：%1</translation>
    </message>
    <message>
        <source>Start: %1</source>
        <translation>开始：%1</translation>
    </message>
    <message>
        <source>Ran on: %1</source>
        <translation>执行单元：%1</translation>
    </message>
    <message>
        <source>Input: %1</source>
        <translation>输入：%1</translation>
    </message>
    <message>
        <source>Idle for %1</source>
        <translation>空闲 %1</translation>
    </message>
    <message>
        <source>Go to the launch or its op</source>
        <translation>跳到下发调用或对应算子</translation>
    </message>
    <message>
        <source>Mark the selection; write a note on it</source>
        <translation>标记所选内容；添加备注</translation>
    </message>
    <message>
        <source>M;  N</source>
        <translation>M；N</translation>
    </message>
    <message>
        <source>Open or close the panel; clear</source>
        <translation>展开或收起面板；清除</translation>
    </message>
    <message>
        <source>Q;  Esc</source>
        <translation>Q；Esc</translation>
    </message>
</context>
<context>
    <name>WorkDialog</name>
    <message>
        <source>Unit of work</source>
        <translation>工作量单位</translation>
    </message>
    <message>
        <source>Samples per step</source>
        <translation>每步样本数</translation>
    </message>
    <message>
        <source>Tokens per step</source>
        <translation>每步 token 数</translation>
    </message>
    <message>
        <source>Base amount</source>
        <translation>基线工作量</translation>
    </message>
    <message>
        <source>New amount</source>
        <translation>对比数据工作量</translation>
    </message>
    <message>
        <source>Enter the samples or tokens that each run processes per step, on one device. The verdict is then per sample or token. Leave both empty to compare per step.</source>
        <translation>请填写两份数据单卡每步处理的样本数或 token 数，之后按每个样本或 token 对比。两项都留空则按单步耗时对比。</translation>
    </message>
    <message>
        <source>Count</source>
        <translation>数量</translation>
    </message>
    <message>
        <source>Compare equal work</source>
        <translation>按相同工作量对比</translation>
    </message>
</context>
<context>
    <name>npuscope::AlignedRanks</name>
    <message>
        <source>Ranks, such as 0, 5</source>
        <translation>rank，如 0, 5</translation>
    </message>
    <message>
        <source>Ranks on one clock</source>
        <translation>时钟对齐的各 rank</translation>
    </message>
    <message>
        <source>Give the numbers of open ranks, with commas between them.</source>
        <translation>请输入已打开的 rank 编号，用逗号分隔。</translation>
    </message>
    <message>
        <source>No rank is chosen</source>
        <translation>未选择 rank</translation>
    </message>
</context>
<context>
    <name>npuscope::BudgetCard</name>
    <message>
        <source>Budget</source>
        <translation>耗时拆解</translation>
    </message>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中查看</translation>
    </message>
    <message>
        <source>Show host calls</source>
        <translation>查看 Host 调用</translation>
    </message>
    <message>
        <source>Show ops</source>
        <translation>查看算子</translation>
    </message>
    <message>
        <source>Show roofline</source>
        <translation>查看 Roofline</translation>
    </message>
    <message>
        <source>click a line for its evidence</source>
        <translation>点击一行查看依据</translation>
    </message>
    <message>
        <source>Budget…</source>
        <translation>耗时拆解…</translation>
    </message>
</context>
<context>
    <name>npuscope::CallTreeView</name>
    <message>
        <source>Tree</source>
        <translation>树</translation>
    </message>
</context>
<context>
    <name>npuscope::CausesCard</name>
    <message>
        <source>Self time: %1</source>
        <translation>自身耗时：%1</translation>
    </message>
    <message>
        <source>What makes the difference</source>
        <translation>差异来源</translation>
    </message>
    <message>
        <source>Flame graph of the difference</source>
        <translation>差异火焰图</translation>
    </message>
    <message>
        <source>No difference</source>
        <translation>没有差异</translation>
    </message>
    <message>
        <source>Why %1</source>
        <translation>%1 的原因</translation>
    </message>
    <message>
        <source>Width: both runs. Red: slower. Green: faster.</source>
        <translation>宽度：两份数据之和。红色：变慢。绿色：变快。</translation>
    </message>
    <message>
        <source>Family</source>
        <translation>算子大类</translation>
    </message>
    <message>
        <source>Time use</source>
        <translation>耗时构成</translation>
    </message>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Module</source>
        <translation>模块</translation>
    </message>
</context>
<context>
    <name>npuscope::Chart</name>
    <message>
        <source>Zoom out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Save as PNG…</source>
        <translation>另存为 PNG…</translation>
    </message>
    <message>
        <source>Save as PDF…</source>
        <translation>另存为 PDF…</translation>
    </message>
    <message>
        <source>Save chart</source>
        <translation>保存图表</translation>
    </message>
    <message>
        <source>%1 cannot be written (%2). Choose another place.</source>
        <translation>无法写入 %1（%2）。请选择其他位置。</translation>
    </message>
</context>
<context>
    <name>npuscope::ClusterTablesCard</name>
    <message>
        <source>Collectives</source>
        <translation>集合通信</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>In a typical step</source>
        <translation>典型迭代中</translation>
    </message>
    <message>
        <source>means over the open ranks of each group</source>
        <translation>各通信域中已打开 rank 的平均值</translation>
    </message>
    <message>
        <source>This was not recorded</source>
        <translation>未采集此项</translation>
    </message>
    <message>
        <source>torch_npu records links and waits at profiler Level1 and above.</source>
        <translation>torch_npu 在 Level1 及以上才采集链路和等待数据。</translation>
    </message>
    <message>
        <source>transfer is estimated as the shortest time on any rank</source>
        <translation>传输时间按各 rank 中的最短耗时估算</translation>
    </message>
    <message>
        <source>size and transfer are as the communication library reported them</source>
        <translation>数据量和传输时间取自通信库</translation>
    </message>
    <message>
        <source>wait and transfer need torch_npu&apos;s Level1, or all ranks of a group</source>
        <translation>区分等待与传输需要 torch_npu 的 Level1，或通信域的全部 rank</translation>
    </message>
    <message>
        <source>Collectives of %1</source>
        <translation>%1 的集合通信</translation>
    </message>
    <message>
        <source>the longest %1 of %2 · %3</source>
        <translation>%2 个中最长的 %1 个 · %3</translation>
    </message>
    <message>
        <source>No collective was recorded</source>
        <translation>未记录集合通信</translation>
    </message>
    <message>
        <source>No NCCL or RCCL kernel ran on this device.</source>
        <translation>该设备上没有执行 NCCL 或 RCCL kernel。</translation>
    </message>
    <message>
        <source>This device exchanged nothing with others, or HCCL tracing was off (msprof --hccl=on).</source>
        <translation>该设备没有与其他设备通信，或未开启 HCCL 采集（msprof --hccl=on）。</translation>
    </message>
</context>
<context>
    <name>npuscope::CommandPalette</name>
    <message>
        <source>Type a command, a page or a run</source>
        <translation>输入命令、页面或数据名称</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Commands</source>
        <translation>命令列表</translation>
    </message>
</context>
<context>
    <name>npuscope::ComparePage</name>
    <message>
        <source>Base</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>New</source>
        <translation>对比数据</translation>
    </message>
    <message>
        <source>Swap</source>
        <translation>交换</translation>
    </message>
    <message>
        <source>%1 has nothing to compare</source>
        <translation>%1 没有可对比的内容</translation>
    </message>
    <message>
        <source>It has no device steps and no ops with times. Record device activity, or open the profiler&apos;s own files.</source>
        <translation>其中没有迭代，也没有带时间的算子。请采集 Device 侧数据，或打开采集工具生成的原始文件。</translation>
    </message>
    <message>
        <source>Open a second run to compare</source>
        <translation>再打开一份数据即可对比</translation>
    </message>
    <message>
        <source>Drop an Ascend profile or a GPU trace on the window, or use File &gt; Open. To compare two steps of this run, choose them above.</source>
        <translation>将昇腾性能数据或 GPU trace 拖入窗口，或使用“文件 &gt; 打开”。要对比这份数据的两个迭代，请在上方选择。</translation>
    </message>
    <message>
        <source>This rank of %1 cannot be read</source>
        <translation>无法读取 %1 的这个 rank</translation>
    </message>
    <message>
        <source>Choose another rank, or open the run again.</source>
        <translation>请选择其他 rank，或重新打开这份数据。</translation>
    </message>
    <message>
        <source>Two runs</source>
        <translation>两份数据</translation>
    </message>
    <message>
        <source>Series</source>
        <translation>系列</translation>
    </message>
    <message>
        <source>Compare only what both run: %1</source>
        <translation>只对比共同部分：%1</translation>
    </message>
    <message>
        <source>%1 in %2</source>
        <translation>%2 中的 %1</translation>
    </message>
    <message>
        <source>New run: %1</source>
        <translation>对比数据：%1</translation>
    </message>
    <message>
        <source>Batch…</source>
        <translation>工作量…</translation>
    </message>
    <message>
        <source>Base: %1</source>
        <translation>基线：%1</translation>
    </message>
    <message>
        <source>New: %1</source>
        <translation>对比数据：%1</translation>
    </message>
    <message>
        <source>The runs do different work, so only what both run is compared: %1.</source>
        <translation>两份数据的计算内容不同，因此只对比共同部分：%1。</translation>
    </message>
    <message>
        <source>Compare all of both runs&apos; work</source>
        <translation>对比两份数据的全部内容</translation>
    </message>
    <message>
        <source>Compare per sample or token…</source>
        <translation>按样本或 token 对比…</translation>
    </message>
    <message>
        <source>The module that slowed most: %1, %2</source>
        <translation>变慢最多的模块：%1，%2</translation>
    </message>
    <message>
        <source>Peak memory</source>
        <translation>显存峰值</translation>
    </message>
</context>
<context>
    <name>npuscope::DetailsPanel</name>
    <message>
        <source>Facts</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>下发</translation>
    </message>
    <message>
        <source>As recorded</source>
        <translation>原始记录</translation>
    </message>
    <message>
        <source>Range statistics</source>
        <translation>区间统计</translation>
    </message>
    <message>
        <source>comma and period step along the lane · [ and ] follow the launch</source>
        <translation>逗号和句号沿泳道移动 · [ 和 ] 沿下发关系跳转</translation>
    </message>
    <message>
        <source>Range of %1</source>
        <translation>%1 的区间</translation>
    </message>
    <message>
        <source>In view</source>
        <translation>视野内</translation>
    </message>
    <message>
        <source>Host calls, clipped to the range; nested calls each count in full</source>
        <translation>Host 调用，已按区间裁剪；嵌套调用各自完整计入</translation>
    </message>
    <message>
        <source>%1, clipped to the range · summed %2 · elapsed with an op running %3 (%4)</source>
        <translation>%1，已按区间裁剪 · 累计耗时 %2 · Device 忙碌 %3（%4）</translation>
    </message>
    <message>
        <source>Statistics of</source>
        <translation>统计对象</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Host calls</source>
        <translation>Host 调用</translation>
    </message>
    <message>
        <source>Nothing was recorded in this stretch of time</source>
        <translation>这段时间内没有任何记录</translation>
    </message>
    <message>
        <source>Largest cause</source>
        <translation>主要原因</translation>
    </message>
    <message>
        <source>%1, for %2</source>
        <translation>%1，占 %2</translation>
    </message>
    <message>
        <source>Source line</source>
        <translation>代码位置</translation>
    </message>
    <message>
        <source>The capture does not show which host call the next op waited for.</source>
        <translation>从采集数据无法判断下一个算子在等待哪个 Host 调用。</translation>
    </message>
    <message>
        <source>Op before</source>
        <translation>前一个算子</translation>
    </message>
    <message>
        <source>Op after</source>
        <translation>后一个算子</translation>
    </message>
    <message>
        <source>The device is idle for %1</source>
        <translation>设备空闲 %1</translation>
    </message>
    <message>
        <source>by the call that the next op was waiting for</source>
        <translation>按下一个算子所等待的调用统计</translation>
    </message>
    <message>
        <source>Gap</source>
        <translation>空闲段</translation>
    </message>
    <message>
        <source>Causes of the gap</source>
        <translation>空闲原因</translation>
    </message>
</context>
<context>
    <name>npuscope::DifferencesCard</name>
    <message>
        <source>Pair ops</source>
        <translation>算子配对</translation>
    </message>
    <message>
        <source>By type</source>
        <translation>按类型</translation>
    </message>
    <message>
        <source>By family</source>
        <translation>按算子大类</translation>
    </message>
    <message>
        <source>By framework op</source>
        <translation>按框架算子</translation>
    </message>
    <message>
        <source>By scope</source>
        <translation>按作用域</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Op differences</source>
        <translation>算子差异</translation>
    </message>
    <message>
        <source>Operators</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>This cause has no ops</source>
        <translation>此项不对应任何算子</translation>
    </message>
    <message>
        <source>At least one side has no ops in the compared range.</source>
        <translation>至少有一侧在对比范围内没有算子。</translation>
    </message>
    <message>
        <source>It is time in which nothing ran. The Utilization page lists the longest idle gaps of each run.</source>
        <translation>这段时间没有算子执行。“利用率”页列出了各份数据最长的空闲间隙。</translation>
    </message>
    <message>
        <source>Pair with…</source>
        <translation>配对到…</translation>
    </message>
    <message>
        <source>Unpair…</source>
        <translation>取消配对…</translation>
    </message>
    <message>
        <source>The other run has no unpaired op</source>
        <translation>另一份数据没有未配对的算子</translation>
    </message>
    <message>
        <source>Unpair %1 from %2</source>
        <translation>取消 %1 与 %2 的配对</translation>
    </message>
    <message>
        <source>By module</source>
        <translation>按模块</translation>
    </message>
    <message>
        <source>summed per step · %1 paired</source>
        <translation>每步累计 · 已配对 %1</translation>
    </message>
    <message>
        <source>summed · %1 paired</source>
        <translation>累计 · 已配对 %1</translation>
    </message>
    <message>
        <source>As a list</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>As a tree</source>
        <translation>树</translation>
    </message>
    <message>
        <source>Module differences</source>
        <translation>模块差异</translation>
    </message>
    <message>
        <source>Modules</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>By layer</source>
        <translation>按层</translation>
    </message>
</context>
<context>
    <name>npuscope::ErrorBanner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>npuscope::EvidenceCard</name>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>What differs</source>
        <translation>配置差异</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
    <message>
        <source>Utilization</source>
        <translation>利用率</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>显存</translation>
    </message>
    <message>
        <source>Neither run has steps</source>
        <translation>两份数据都没有迭代</translation>
    </message>
    <message>
        <source>What differs (%1)</source>
        <translation>配置差异（%1）</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Timelines</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Pipelines</source>
        <translation>流水</translation>
    </message>
</context>
<context>
    <name>npuscope::ExpandingRow</name>
    <message>
        <source>See change %1.</source>
        <translation>见建议 %1。</translation>
    </message>
</context>
<context>
    <name>npuscope::FindingEntry</name>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中查看</translation>
    </message>
    <message>
        <source>Show ops</source>
        <translation>查看算子</translation>
    </message>
    <message>
        <source>Show in the log</source>
        <translation>在日志中查看</translation>
    </message>
    <message>
        <source>Show steps</source>
        <translation>查看迭代</translation>
    </message>
    <message>
        <source>Show utilization</source>
        <translation>查看利用率</translation>
    </message>
    <message>
        <source>Show memory</source>
        <translation>查看显存</translation>
    </message>
    <message>
        <source>Show ranks</source>
        <translation>查看各 rank</translation>
    </message>
    <message>
        <source>Show roofline</source>
        <translation>查看 Roofline</translation>
    </message>
    <message>
        <source>Show chains</source>
        <translation>查看算子链</translation>
    </message>
    <message>
        <source>Show host calls</source>
        <translation>查看 Host 调用</translation>
    </message>
    <message>
        <source>Compare with a typical rank</source>
        <translation>与正常 rank 对比</translation>
    </message>
    <message>
        <source>The measured time that this finding is about. It is not a gain.</source>
        <translation>该结论涉及的实测时间，不等于收益。</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
</context>
<context>
    <name>npuscope::FlameGraph</name>
    <message>
        <source>Flame graph</source>
        <translation>火焰图</translation>
    </message>
    <message>
        <source>Self time: %1</source>
        <translation>自身耗时：%1</translation>
    </message>
    <message>
        <source>Backward: %1</source>
        <translation>反向：%1</translation>
    </message>
</context>
<context>
    <name>npuscope::HitList</name>
    <message>
        <source>Search results</source>
        <translation>搜索结果</translation>
    </message>
    <message>
        <source>%1 found</source>
        <translation>找到 %1 个</translation>
    </message>
    <message>
        <source>the longest %1 · click one to go to it</source>
        <translation>最长的 %1 个 · 单击即可跳转</translation>
    </message>
    <message>
        <source>longest first · click one to go to it</source>
        <translation>耗时长的在前 · 单击即可跳转</translation>
    </message>
    <message>
        <source>Search above, or choose “All like this” in the menu of an event.</source>
        <translation>请在上方搜索，或在事件的菜单中选择“所有同类事件”。</translation>
    </message>
    <message>
        <source>Nothing is highlighted</source>
        <translation>没有高亮的内容</translation>
    </message>
</context>
<context>
    <name>npuscope::HostCard</name>
    <message>
        <source>Host calls by self time</source>
        <translation>Host 调用（按自身耗时）</translation>
    </message>
    <message>
        <source>on the threads that run the model or launch its ops</source>
        <translation>仅统计运行模型或下发算子的线程</translation>
    </message>
    <message>
        <source>Nothing to list</source>
        <translation>没有可列出的内容</translation>
    </message>
    <message>
        <source>Clear the filter, or choose the whole capture. In PyTorch, host calls need ProfilerActivity.CPU.</source>
        <translation>请清除筛选，或选择整次采集。PyTorch 中采集 Host 调用需要 ProfilerActivity.CPU。</translation>
    </message>
    <message>
        <source>Host calls</source>
        <translation>Host 调用</translation>
    </message>
    <message>
        <source>no op was recorded on a device; in PyTorch add ProfilerActivity.NPU or .CUDA</source>
        <translation>未记录设备上的算子；PyTorch 中请加入 ProfilerActivity.NPU 或 .CUDA</translation>
    </message>
</context>
<context>
    <name>npuscope::IdleCard</name>
    <message>
        <source>click one to see it in the timeline</source>
        <translation>点击可在时间线中查看</translation>
    </message>
    <message>
        <source>host calls were not recorded; in PyTorch profile CPU activity too</source>
        <translation>未记录 Host 调用；PyTorch 请同时采集 CPU 活动</translation>
    </message>
    <message>
        <source>Longest idle gaps</source>
        <translation>最长的空闲间隙</translation>
    </message>
    <message>
        <source>Idle time in the typical step</source>
        <translation>典型迭代中的空闲时间</translation>
    </message>
    <message>
        <source>Idle time</source>
        <translation>空闲时间</translation>
    </message>
    <message>
        <source>The device was never idle</source>
        <translation>Device 从未空闲</translation>
    </message>
    <message>
        <source>By cause</source>
        <translation>按原因</translation>
    </message>
    <message>
        <source>Longest gaps</source>
        <translation>最长空闲段</translation>
    </message>
    <message>
        <source>The device is not idle in this range</source>
        <translation>这段时间内设备没有空闲</translation>
    </message>
    <message>
        <source>The device is not idle in these steps</source>
        <translation>这些迭代中设备没有空闲</translation>
    </message>
</context>
<context>
    <name>npuscope::KernelsPane</name>
    <message>
        <source>Kernels of both runs</source>
        <translation>两份数据的 Kernel</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Base: %1</source>
        <translation>基线：%1</translation>
    </message>
    <message>
        <source>New: %1</source>
        <translation>对比数据：%1</translation>
    </message>
</context>
<context>
    <name>npuscope::LayerStrips</name>
    <message>
        <source>The layers of both runs</source>
        <translation>两份数据的各层</translation>
    </message>
    <message>
        <source>Idle, or outside the layers</source>
        <translation>空闲，或在各层之外</translation>
    </message>
</context>
<context>
    <name>npuscope::LayersPanel</name>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>平均</translation>
    </message>
    <message>
        <source>inferred from the order of ops · click a layer to see that one</source>
        <translation>根据算子顺序推断 · 点击某一层可单独查看</translation>
    </message>
    <message>
        <source>inferred from the order of ops</source>
        <translation>根据算子顺序推断</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>Backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>Show the mean</source>
        <translation>显示平均值</translation>
    </message>
    <message>
        <source>The layer on both sides</source>
        <translation>两侧的同一层</translation>
    </message>
    <message>
        <source>Kernels of the layer…</source>
        <translation>该层的 kernel…</translation>
    </message>
</context>
<context>
    <name>npuscope::LogMessages</name>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Lines of the log</source>
        <translation>日志行</translation>
    </message>
    <message>
        <source>repeats folded</source>
        <translation>重复项已合并</translation>
    </message>
    <message>
        <source>In the log</source>
        <translation>日志原文</translation>
    </message>
    <message>
        <source>error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>routine</source>
        <translation>常规</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Line</source>
        <translation>行</translation>
    </message>
</context>
<context>
    <name>npuscope::LogPanel</name>
    <message>
        <source>Time unit</source>
        <translation>时间单位</translation>
    </message>
    <message>
        <source>Assumed</source>
        <translation>默认假定</translation>
    </message>
    <message>
        <source>Seconds</source>
        <translation>秒</translation>
    </message>
    <message>
        <source>Milliseconds</source>
        <translation>毫秒</translation>
    </message>
    <message>
        <source>Steps per line</source>
        <translation>每行步数</translation>
    </message>
    <message>
        <source>Batch size</source>
        <translation>Batch size</translation>
    </message>
    <message>
        <source>Target in ms</source>
        <translation>目标（毫秒）</translation>
    </message>
    <message>
        <source>Line form</source>
        <translation>日志格式</translation>
    </message>
    <message>
        <source>Pattern, such as t=([0-9.]+)</source>
        <translation>正则，如 t=([0-9.]+)</translation>
    </message>
    <message>
        <source>Unit</source>
        <translation>单位</translation>
    </message>
    <message>
        <source>Batch</source>
        <translation>Batch</translation>
    </message>
    <message>
        <source>Target, ms</source>
        <translation>目标（ms）</translation>
    </message>
    <message>
        <source>Logged step time</source>
        <translation>日志中的单步耗时</translation>
    </message>
    <message>
        <source>Samples per second</source>
        <translation>每秒样本数</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>How %1 is read</source>
        <translation>%1 的解析方式</translation>
    </message>
    <message>
        <source>target</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>No step times</source>
        <translation>没有单步耗时</translation>
    </message>
    <message>
        <source>median %1</source>
        <translation>中位数 %1</translation>
    </message>
    <message>
        <source>Series</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>%1: %2.</source>
        <translation>%1：%2。</translation>
    </message>
    <message>
        <source>Parts of a step</source>
        <translation>单步耗时构成</translation>
    </message>
    <message>
        <source>Generated tokens per second</source>
        <translation>每秒生成的 token 数</translation>
    </message>
    <message>
        <source>Requests</source>
        <translation>请求</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Any launch</source>
        <translation>不限启动</translation>
    </message>
    <message>
        <source>Launch %1</source>
        <translation>第 %1 次启动</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>启动</translation>
    </message>
</context>
<context>
    <name>npuscope::LowerPanel</name>
    <message>
        <source>Close panel</source>
        <translation>收起面板</translation>
    </message>
    <message>
        <source>Open panel</source>
        <translation>展开面板</translation>
    </message>
</context>
<context>
    <name>npuscope::MainWindow</name>
    <message>
        <source>%1 – npuscope</source>
        <translation>%1 – npuscope</translation>
    </message>
    <message>
        <source>No run is open</source>
        <translation>未打开数据</translation>
    </message>
    <message>
        <source>1 step</source>
        <translation>1 个迭代</translation>
    </message>
    <message>
        <source>%1 steps</source>
        <translation>%1 个迭代</translation>
    </message>
    <message>
        <source>Export table</source>
        <translation>导出表格</translation>
    </message>
    <message>
        <source>CSV (*.csv)</source>
        <translation>CSV (*.csv)</translation>
    </message>
    <message>
        <source>Excel workbook (*.xlsx)</source>
        <translation>Excel 工作簿 (*.xlsx)</translation>
    </message>
    <message>
        <source>Markdown (*.md)</source>
        <translation>Markdown (*.md)</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>Export report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Web page (*.html)</source>
        <translation>网页 (*.html)</translation>
    </message>
    <message>
        <source>Save run as</source>
        <translation>数据另存为</translation>
    </message>
    <message>
        <source>Chrome trace, for Perfetto (*.json)</source>
        <translation>Chrome trace，可用 Perfetto 打开 (*.json)</translation>
    </message>
    <message>
        <source>SQLite database (*.sqlite)</source>
        <translation>SQLite 数据库 (*.sqlite)</translation>
    </message>
    <message>
        <source>Theme of the &amp;desktop</source>
        <translation>跟随桌面主题(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Light theme</source>
        <translation>浅色主题(&amp;L)</translation>
    </message>
    <message>
        <source>Dar&amp;k theme</source>
        <translation>深色主题(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Open folder…</source>
        <translation>打开目录(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;file…</source>
        <translation>打开文件(&amp;F)…</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Open the &amp;demo</source>
        <translation>打开示例(&amp;D)</translation>
    </message>
    <message>
        <source>Save &amp;As…</source>
        <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Close run</source>
        <translation>关闭数据(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Next rank</source>
        <translation>下一个 rank(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Previous rank</source>
        <translation>上一个 rank(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Compare</source>
        <translation>对比(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Show comparison</source>
        <translation>显示对比(&amp;S)</translation>
    </message>
    <message>
        <source>S&amp;wap sides</source>
        <translation>交换两侧(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Timeline &amp;keys</source>
        <translation>时间线快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;About</source>
        <translation>关于(&amp;A)</translation>
    </message>
    <message>
        <source>The window closes once the file is written</source>
        <translation>文件写完后窗口将关闭</translation>
    </message>
    <message>
        <source>Copied as Markdown</source>
        <translation>已复制为 Markdown</translation>
    </message>
    <message>
        <source>Copy as &amp;Markdown</source>
        <translation>复制为 Markdown(&amp;M)</translation>
    </message>
    <message>
        <source>Records skipped, repaired or missing: %1</source>
        <translation>跳过、修复或缺失的记录：%1 条</translation>
    </message>
    <message>
        <source>Incomplete. Records skipped, repaired or missing: %1</source>
        <translation>数据不完整。跳过、修复或缺失的记录：%1 条</translation>
    </message>
    <message>
        <source>&amp;Export</source>
        <translation>导出(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Table of this page…</source>
        <translation>本页表格(&amp;T)…</translation>
    </message>
    <message>
        <source>&amp;Report…</source>
        <translation>报告(&amp;R)…</translation>
    </message>
    <message>
        <source>Save an &amp;image of</source>
        <translation>保存图片(&amp;I)</translation>
    </message>
    <message>
        <source>&amp;Copy an image of</source>
        <translation>复制图片(&amp;C)</translation>
    </message>
    <message>
        <source>Copied as an image</source>
        <translation>已复制为图片</translation>
    </message>
    <message>
        <source>The whole page</source>
        <translation>整个页面</translation>
    </message>
    <message>
        <source>The timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Save image</source>
        <translation>保存图片</translation>
    </message>
    <message>
        <source>PNG image (*.png)</source>
        <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
        <source>Paste a &amp;log or a path</source>
        <translation>粘贴日志或路径(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Back</source>
        <translation>后退(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Forward</source>
        <translation>前进(&amp;F)</translation>
    </message>
    <message>
        <source>Compare with</source>
        <translation>选择基线并对比</translation>
    </message>
    <message>
        <source>Open another folder…</source>
        <translation>打开其他目录…</translation>
    </message>
    <message>
        <source>Open another file…</source>
        <translation>打开其他文件…</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前进</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Find a &amp;command…</source>
        <translation>查找命令(&amp;C)…</translation>
    </message>
    <message>
        <source>Runs at the &amp;side</source>
        <translation>显示侧边栏(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Hotspots of all ranks…</source>
        <translation>所有 rank 的热点算子(&amp;H)…</translation>
    </message>
    <message>
        <source>&amp;Table of hotspots…</source>
        <translation>热点算子表(&amp;T)…</translation>
    </message>
    <message>
        <source>This page has no rows to export</source>
        <translation>本页没有可导出的数据</translation>
    </message>
    <message>
        <source>Synthetic demo data · %1</source>
        <translation>合成的示例数据 · %1</translation>
    </message>
    <message>
        <source>The two runs seem to be of different jobs. The Compare page still compares them</source>
        <translation>这两份数据似乎来自不同的任务。仍可在“对比”页面比较</translation>
    </message>
    <message>
        <source>opened in %1 s</source>
        <translation>打开用时 %1 s</translation>
    </message>
    <message>
        <source>A rank is still being read. Save once it is on show</source>
        <translation>正在读取 rank，请在显示后再保存</translation>
    </message>
    <message>
        <source>The compared runs, with this view (*.npuscope)</source>
        <translation>对比的数据及当前视图 (*.npuscope)</translation>
    </message>
    <message>
        <source>The run, with this view (*.npuscope)</source>
        <translation>数据及当前视图 (*.npuscope)</translation>
    </message>
    <message>
        <source>Co&amp;ntinue where you left off</source>
        <translation>继续上次的工作(&amp;N)</translation>
    </message>
    <message>
        <source>Fetch all ranks whole (%1 left)</source>
        <translation>获取全部 rank 的完整数据（还剩 %1 个）</translation>
    </message>
    <message>
        <source>Open re&amp;mote…</source>
        <translation>打开远程数据(&amp;M)…</translation>
    </message>
</context>
<context>
    <name>npuscope::MemoryDifferencePanel</name>
    <message>
        <source>Owners of the difference</source>
        <translation>差异来源</translation>
    </message>
    <message>
        <source>Memory differences</source>
        <translation>显存差异</translation>
    </message>
    <message>
        <source>Memory differences as bars</source>
        <translation>显存差异条形图</translation>
    </message>
    <message>
        <source>Differences in memory…</source>
        <translation>显存差异…</translation>
    </message>
</context>
<context>
    <name>npuscope::MemoryPage</name>
    <message>
        <source>Memory</source>
        <translation>显存</translation>
    </message>
    <message>
        <source>Device memory</source>
        <translation>设备显存</translation>
    </message>
    <message>
        <source>Impossible reading</source>
        <translation>读数异常</translation>
    </message>
    <message>
        <source>Peak of the process</source>
        <translation>进程峰值</translation>
    </message>
    <message>
        <source>Peak allocated</source>
        <translation>已分配峰值</translation>
    </message>
    <message>
        <source>%1, in step %2</source>
        <translation>%1，位于迭代 %2</translation>
    </message>
    <message>
        <source>Peak reserved</source>
        <translation>已预留峰值</translation>
    </message>
    <message>
        <source>held by the allocator</source>
        <translation>由分配器持有</translation>
    </message>
    <message>
        <source>not recorded</source>
        <translation>未记录</translation>
    </message>
    <message>
        <source>Whole process</source>
        <translation>整个进程</translation>
    </message>
    <message>
        <source>includes the runtime</source>
        <translation>含 Runtime 自身的占用</translation>
    </message>
    <message>
        <source>Capacity</source>
        <translation>容量</translation>
    </message>
    <message>
        <source>the peak takes %1</source>
        <translation>峰值占 %1</translation>
    </message>
    <message>
        <source>not recorded; npu-smi info shows it</source>
        <translation>未记录；可用 npu-smi info 查看</translation>
    </message>
    <message>
        <source>What to shrink</source>
        <translation>优化建议</translation>
    </message>
    <message>
        <source>Source of the memory figures</source>
        <translation>显存数据的来源</translation>
    </message>
    <message>
        <source>Owners</source>
        <translation>显存占用</translation>
    </message>
    <message>
        <source>Back to the peak</source>
        <translation>回到峰值</translation>
    </message>
    <message>
        <source>click a moment · drag to zoom</source>
        <translation>单击选择时刻 · 拖动缩放</translation>
    </message>
    <message>
        <source>Peak requested</source>
        <translation>申请峰值</translation>
    </message>
    <message>
        <source>Reserved at the end</source>
        <translation>结束时的预留量</translation>
    </message>
    <message>
        <source>Cache at the end</source>
        <translation>结束时的缓存</translation>
    </message>
    <message>
        <source>in completely free segments</source>
        <translation>位于完全空闲的段中</translation>
    </message>
    <message>
        <source>Fragmented at the end</source>
        <translation>结束时的碎片</translation>
    </message>
    <message>
        <source>free between blocks</source>
        <translation>块之间的空闲显存</translation>
    </message>
</context>
<context>
    <name>npuscope::Minimap</name>
    <message>
        <source>Minimap</source>
        <translation>缩略图</translation>
    </message>
    <message>
        <source>The whole run. Click or drag to move the view.</source>
        <translation>整份数据的缩略图。单击或拖动可移动视图。</translation>
    </message>
</context>
<context>
    <name>npuscope::ModelPage</name>
    <message>
        <source>Tree by</source>
        <translation>树的分组方式</translation>
    </message>
    <message>
        <source>Top-down</source>
        <translation>自顶向下</translation>
    </message>
    <message>
        <source>Bottom-up</source>
        <translation>自底向上</translation>
    </message>
    <message>
        <source>Fold layers</source>
        <translation>合并同类层</translation>
    </message>
    <message>
        <source>Flame graph</source>
        <translation>火焰图</translation>
    </message>
    <message>
        <source>Merge Layer_0, Layer_1 and so on into Layer</source>
        <translation>把 Layer_0、Layer_1 等合并为 Layer</translation>
    </message>
    <message>
        <source>Show ops</source>
        <translation>查看算子</translation>
    </message>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中查看</translation>
    </message>
    <message>
        <source>By module</source>
        <translation>按模块</translation>
    </message>
    <message>
        <source>By Python stack</source>
        <translation>按 Python 调用栈</translation>
    </message>
    <message>
        <source>By scope</source>
        <translation>按作用域</translation>
    </message>
    <message>
        <source>Device time</source>
        <translation>Device 耗时</translation>
    </message>
    <message>
        <source>%1 · %2 summed</source>
        <translation>%1 · 累计 %2</translation>
    </message>
    <message>
        <source>No op starts in this range</source>
        <translation>该范围内没有算子</translation>
    </message>
    <message>
        <source>a double click widens a box</source>
        <translation>双击方块可放大</translation>
    </message>
    <message>
        <source>the dark line is the backward pass</source>
        <translation>深色线表示反向</translation>
    </message>
    <message>
        <source>without collectives</source>
        <translation>不含集合通信</translation>
    </message>
    <message>
        <source>The mean layer</source>
        <translation>平均每层</translation>
    </message>
    <message>
        <source>By inferred layer</source>
        <translation>按推断的层</translation>
    </message>
    <message>
        <source>%1 of %2 kinds of pass; the export has all</source>
        <translation>共 %2 种前向或反向过程，显示 %1 种；导出包含全部</translation>
    </message>
    <message>
        <source>summed op time, in the order in which it runs</source>
        <translation>算子累计耗时，按执行顺序排列</translation>
    </message>
    <message>
        <source>Mean layer…</source>
        <translation>平均层…</translation>
    </message>
</context>
<context>
    <name>npuscope::MonitorCard</name>
    <message>
        <source>Monitor readings</source>
        <translation>监控读数</translation>
    </message>
    <message>
        <source>Memory of the whole device, by sample</source>
        <translation>整卡显存（按采样点）</translation>
    </message>
    <message>
        <source>Utilization, by sample</source>
        <translation>利用率（按采样点）</translation>
    </message>
    <message>
        <source>%1: %2 peaks, about %3 samples apart</source>
        <translation>%1：%2 个波峰，间隔约 %3 个采样点</translation>
    </message>
</context>
<context>
    <name>npuscope::NotesPanel</name>
    <message>
        <source>Marks and notes</source>
        <translation>标记与备注</translation>
    </message>
    <message>
        <source>click one to go to it</source>
        <translation>单击可跳转</translation>
    </message>
    <message>
        <source>Nothing is marked yet</source>
        <translation>还没有标记</translation>
    </message>
    <message>
        <source>Click an event or drag a range. Then press N to write a note on it, or M to mark it.</source>
        <translation>单击事件或拖选一段时间，然后按 N 添加备注，或按 M 标记。</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Note on these %1</source>
        <translation>为这 %1 添加备注</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>删除</translation>
    </message>
</context>
<context>
    <name>npuscope::OperatorDetails</name>
    <message>
        <source>Cores</source>
        <translation>各核</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>Shape</translation>
    </message>
    <message>
        <source>Durations</source>
        <translation>耗时分布</translation>
    </message>
    <message>
        <source>Bound and launch</source>
        <translation>瓶颈与下发</translation>
    </message>
    <message>
        <source>Kernels</source>
        <translation>Kernel</translation>
    </message>
    <message>
        <source>Pipelines</source>
        <translation>流水</translation>
    </message>
    <message>
        <source>No usable counters were recorded. Profile with aic_metrics set to PipeUtilization.</source>
        <translation>未记录可用的计数器。请将 aic_metrics 设为 PipeUtilization 后采集。</translation>
    </message>
    <message>
        <source>longest %1</source>
        <translation>最长 %1</translation>
    </message>
    <message>
        <source>No shapes were recorded</source>
        <translation>未记录 shape</translation>
    </message>
    <message>
        <source>In PyTorch set record_shapes=True; on Ascend profile at Level1.</source>
        <translation>PyTorch 请设置 record_shapes=True；昇腾请用 Level1 采集。</translation>
    </message>
</context>
<context>
    <name>npuscope::OperatorsPage</name>
    <message>
        <source>Group by</source>
        <translation>分组方式</translation>
    </message>
    <message>
        <source>By type</source>
        <translation>按类型</translation>
    </message>
    <message>
        <source>By name</source>
        <translation>按名称</translation>
    </message>
    <message>
        <source>By shape</source>
        <translation>按 shape</translation>
    </message>
    <message>
        <source>By unit</source>
        <translation>按执行单元</translation>
    </message>
    <message>
        <source>By family</source>
        <translation>按算子大类</translation>
    </message>
    <message>
        <source>By framework op</source>
        <translation>按框架算子</translation>
    </message>
    <message>
        <source>Filter by name</source>
        <translation>按名称筛选</translation>
    </message>
    <message>
        <source>Unit</source>
        <translation>执行单元</translation>
    </message>
    <message>
        <source>Time by unit</source>
        <translation>各执行单元耗时</translation>
    </message>
    <message>
        <source>Hotspots</source>
        <translation>热点</translation>
    </message>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中查看</translation>
    </message>
    <message>
        <source>Export table…</source>
        <translation>导出表格…</translation>
    </message>
    <message>
        <source>Averages for one step</source>
        <translation>单个迭代的平均值</translation>
    </message>
    <message>
        <source>All units</source>
        <translation>所有执行单元</translation>
    </message>
    <message>
        <source>Hotspots in: %1</source>
        <translation>热点：%1</translation>
    </message>
    <message>
        <source>%1 · %2 summed</source>
        <translation>%1 · 累计 %2</translation>
    </message>
    <message>
        <source>No op matches</source>
        <translation>没有匹配的算子</translation>
    </message>
    <message>
        <source>Clear the filter, or choose all units and the whole capture.</source>
        <translation>请清除筛选，或选择所有执行单元和整次采集。</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>Host calls</source>
        <translation>Host 调用</translation>
    </message>
    <message>
        <source>By module</source>
        <translation>按模块</translation>
    </message>
    <message>
        <source>By line</source>
        <translation>按代码行</translation>
    </message>
    <message>
        <source>By chain</source>
        <translation>按算子链</translation>
    </message>
    <message>
        <source>All columns</source>
        <translation>全部列</translation>
    </message>
    <message>
        <source>Fewer columns</source>
        <translation>精简列</translation>
    </message>
    <message>
        <source>By layer</source>
        <translation>按层</translation>
    </message>
    <message>
        <source>Clear filters</source>
        <translation>清除筛选</translation>
    </message>
    <message>
        <source>Only these ops: %1 · show all</source>
        <translation>仅显示这些算子：%1 · 显示全部</translation>
    </message>
</context>
<context>
    <name>npuscope::OtherRanksField</name>
    <message>
        <source>Add ranks: 1, 5</source>
        <translation>添加 rank：1, 5</translation>
    </message>
    <message>
        <source>Other ranks</source>
        <translation>其他 rank</translation>
    </message>
</context>
<context>
    <name>npuscope::OverviewPage</name>
    <message>
        <source>Top op types</source>
        <translation>耗时最多的算子类型</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
    <message>
        <source>click one to see its longest call</source>
        <translation>点击可查看其最长的一次调用</translation>
    </message>
    <message>
        <source>Time by unit</source>
        <translation>各执行单元耗时</translation>
    </message>
    <message>
        <source>averages for one step</source>
        <translation>单个迭代的平均值</translation>
    </message>
    <message>
        <source>only collectives were kept</source>
        <translation>只保留了集合通信</translation>
    </message>
    <message>
        <source>without collectives</source>
        <translation>不含集合通信</translation>
    </message>
</context>
<context>
    <name>npuscope::OwnersCard</name>
    <message>
        <source>double-click a row for its largest allocation in the timeline</source>
        <translation>双击一行，在时间线中查看其最大的分配</translation>
    </message>
    <message>
        <source>%1, %2 of the memory in use</source>
        <translation>%1，占已用显存的 %2</translation>
    </message>
    <message>
        <source>Owners of the memory</source>
        <translation>显存占用明细</translation>
    </message>
</context>
<context>
    <name>npuscope::Page</name>
    <message>
        <source>This page needs the trace</source>
        <translation>此页需等待 trace 读取完成</translation>
    </message>
    <message>
        <source>If you cancelled reading it, open the run again.</source>
        <translation>如果已取消读取，请重新打开这份数据。</translation>
    </message>
</context>
<context>
    <name>npuscope::PageStack</name>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>页面</translation>
    </message>
</context>
<context>
    <name>npuscope::PartsTree</name>
    <message>
        <source>Calls per layer: %1</source>
        <translation>每层调用次数：%1</translation>
    </message>
    <message>
        <source>The parts of the layer</source>
        <translation>层内各模块</translation>
    </message>
    <message>
        <source>Part, and its kernels in %1</source>
        <translation>模块及 %1 的 Kernel</translation>
    </message>
    <message>
        <source>Base</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>New</source>
        <translation>对比数据</translation>
    </message>
    <message>
        <source>Its kernels in %1</source>
        <translation>%1 的 Kernel</translation>
    </message>
    <message>
        <source>Per layer</source>
        <translation>每层差值</translation>
    </message>
    <message>
        <source>Kernels: %1 → %2</source>
        <translation>Kernel 数：%1 → %2</translation>
    </message>
</context>
<context>
    <name>npuscope::PathLight</name>
    <message>
        <source>Critical path</source>
        <translation>关键路径</translation>
    </message>
    <message>
        <source>Highlight the work and the waits that decided when the step ended</source>
        <translation>高亮决定迭代结束时间的计算和等待</translation>
    </message>
</context>
<context>
    <name>npuscope::PipelinesPanel</name>
    <message>
        <source>%1, mean per call. The pipelines run in parallel.</source>
        <translation>%1 的平均每次调用。各流水并行执行。</translation>
    </message>
    <message>
        <source>Pipelines of both runs</source>
        <translation>两份数据的流水耗时</translation>
    </message>
    <message>
        <source>Pipelines as bars</source>
        <translation>流水耗时条形图</translation>
    </message>
</context>
<context>
    <name>npuscope::PlacementPage</name>
    <message>
        <source>Time by unit</source>
        <translation>各执行单元耗时</translation>
    </message>
    <message>
        <source>Placement by op type</source>
        <translation>按算子类型的分布</translation>
    </message>
    <message>
        <source>Placement over the steps</source>
        <translation>各迭代的分布</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Count</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>Where the ops ran</source>
        <translation>算子在哪里执行</translation>
    </message>
    <message>
        <source>By op type</source>
        <translation>按算子类型</translation>
    </message>
    <message>
        <source>Over the steps</source>
        <translation>各迭代</translation>
    </message>
    <message>
        <source>Only collectives and copies were recorded</source>
        <translation>只记录了集合通信和拷贝</translation>
    </message>
    <message>
        <source>Placement is about the ops that compute. On Ascend, record them with task tracing on.</source>
        <translation>此页针对计算类算子。在昇腾上请开启 task 采集。</translation>
    </message>
    <message>
        <source>a GPU runs all kernels on one kind of unit</source>
        <translation>GPU 的所有 Kernel 都在同一种单元上执行</translation>
    </message>
    <message>
        <source>summed durations, without collectives and copies</source>
        <translation>累计耗时，不含集合通信和拷贝</translation>
    </message>
    <message>
        <source>none ran on the AI CPU</source>
        <translation>没有算子在 AI CPU 上执行</translation>
    </message>
    <message>
        <source>on the AI CPU: %1 of %2 types, %3 of them also on a core</source>
        <translation>AI CPU 上：%2 种类型中的 %1 种，其中 %3 种也在 AI Core 上执行</translation>
    </message>
</context>
<context>
    <name>npuscope::PlanCard</name>
    <message>
        <source>Findings</source>
        <translation>诊断结论</translation>
    </message>
    <message>
        <source>What to change</source>
        <translation>优化建议</translation>
    </message>
    <message>
        <source>Looking for causes…</source>
        <translation>正在查找原因…</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Time now and after</source>
        <translation>优化前后的耗时</translation>
    </message>
    <message>
        <source>estimates for one step</source>
        <translation>单个迭代的估算</translation>
    </message>
    <message>
        <source>estimates for the whole capture</source>
        <translation>整次采集的估算</translation>
    </message>
    <message>
        <source>After 1</source>
        <translation>完成 1</translation>
    </message>
    <message>
        <source>After 1 and 2</source>
        <translation>完成 1、2</translation>
    </message>
    <message>
        <source>After 1 to %1</source>
        <translation>完成 1 至 %1</translation>
    </message>
    <message>
        <source>Show evidence</source>
        <translation>查看依据</translation>
    </message>
    <message>
        <source>Hide evidence</source>
        <translation>收起依据</translation>
    </message>
    <message>
        <source>About this capture</source>
        <translation>关于本次采集</translation>
    </message>
    <message>
        <source>Not checked: %1</source>
        <translation>未检查：%1 项</translation>
    </message>
    <message>
        <source>Try a change…</source>
        <translation>模拟改动…</translation>
    </message>
    <message>
        <source>about the same</source>
        <translation>基本不变</translation>
    </message>
    <message>
        <source>Plan…</source>
        <translation>优化建议…</translation>
    </message>
    <message>
        <source>Findings…</source>
        <translation>诊断结论…</translation>
    </message>
</context>
<context>
    <name>npuscope::ProgressStrip</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>npuscope::QueryPanel</name>
    <message>
        <source>Run query</source>
        <translation>执行查询</translation>
    </message>
    <message>
        <source>Cancel query</source>
        <translation>取消查询</translation>
    </message>
    <message>
        <source>Cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>Query result</source>
        <translation>查询结果</translation>
    </message>
    <message>
        <source>SQL</source>
        <translation>SQL</translation>
    </message>
    <message>
        <source>Ctrl+Enter</source>
        <translation>Ctrl+Enter</translation>
    </message>
    <message>
        <source>Ready queries</source>
        <translation>预置查询</translation>
    </message>
    <message>
        <source>Choose a ready query, or write your own</source>
        <translation>选择一个预置查询，或自己编写</translation>
    </message>
    <message>
        <source>It reads the tables of Save As .sqlite: ops, steps, modules, collectives, slices and devices.</source>
        <translation>可查询的表与另存为 .sqlite 相同：ops、steps、modules、collectives、slices 和 devices。</translation>
    </message>
    <message>
        <source>Running…</source>
        <translation>正在执行…</translation>
    </message>
    <message>
        <source>The first %1 rows</source>
        <translation>前 %1 行</translation>
    </message>
    <message>
        <source>Rows: %1</source>
        <translation>行数：%1</translation>
    </message>
    <message>
        <source>without the ranks that are not read yet</source>
        <translation>不含尚未读取的 rank</translation>
    </message>
    <message>
        <source>double-click one to see its op</source>
        <translation>双击一行可查看其算子</translation>
    </message>
    <message>
        <source>select device and op for rows that lead to the timeline</source>
        <translation>选取 device 和 op 两列即可跳转到时间线</translation>
    </message>
    <message>
        <source>The query did not run</source>
        <translation>查询未能执行</translation>
    </message>
</context>
<context>
    <name>npuscope::RangeCombo</name>
    <message>
        <source>Step or range</source>
        <translation>迭代或区间</translation>
    </message>
    <message>
        <source>Whole capture</source>
        <translation>整次采集</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>Range of %1</source>
        <translation>%1 的区间</translation>
    </message>
</context>
<context>
    <name>npuscope::RanksPage</name>
    <message>
        <source>Step breakdown by rank</source>
        <translation>各 rank 的耗时拆解</translation>
    </message>
    <message>
        <source>click a rank to switch to it</source>
        <translation>点击 rank 可切换</translation>
    </message>
    <message>
        <source>Typical step of each rank</source>
        <translation>各 rank 的典型迭代</translation>
    </message>
    <message>
        <source>First op to last on each rank</source>
        <translation>各 rank 的首末算子跨度</translation>
    </message>
    <message>
        <source>Time outside communication, by rank</source>
        <translation>各 rank 的非通信时间</translation>
    </message>
    <message>
        <source>Who waits for whom</source>
        <translation>等待关系</translation>
    </message>
    <message>
        <source>Links</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>GB/s from row to column · a deeper colour means slower</source>
        <translation>从行到列的带宽（GB/s） · 颜色越浓越慢</translation>
    </message>
    <message>
        <source>Ranks not read yet: %1</source>
        <translation>尚未读取的 rank：%1</translation>
    </message>
    <message>
        <source>Also: %1.</source>
        <translation>另外：%1。</translation>
    </message>
    <message>
        <source>Profile each rank, and open the folder that holds them all.</source>
        <translation>请采集每个 rank，并打开包含它们的目录。</translation>
    </message>
    <message>
        <source>stage %1 · %2</source>
        <translation>stage %1 · %2</translation>
    </message>
    <message>
        <source>not recorded</source>
        <translation>未记录</translation>
    </message>
    <message>
        <source>ms · a deeper colour means slower than its stage · Ctrl+wheel zooms · click a rank to switch to it</source>
        <translation>ms · 颜色越浓，比同 stage 越慢 · Ctrl+滚轮缩放 · 单击切换到该 rank</translation>
    </message>
    <message>
        <source>ms that the row&apos;s rank waits for the column&apos;s</source>
        <translation>行 rank 等待列 rank 的时间（ms）</translation>
    </message>
    <message>
        <source>ms that the row&apos;s rank waits for the last to arrive</source>
        <translation>行 rank 等待最晚到达者的时间（ms）</translation>
    </message>
</context>
<context>
    <name>npuscope::RecordingGuide</name>
    <message>
        <source>How to record a profile</source>
        <translation>如何采集性能数据</translation>
    </message>
    <message>
        <source>Then open %1.</source>
        <translation>然后打开 %1。</translation>
    </message>
</context>
<context>
    <name>npuscope::RooflineCard</name>
    <message>
        <source>Ops by shape</source>
        <translation>按 shape 列出的算子</translation>
    </message>
    <message>
        <source>Peak TFLOPS</source>
        <translation>峰值 TFLOPS</translation>
    </message>
    <message>
        <source>Peak GB/s</source>
        <translation>峰值 GB/s</translation>
    </message>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>larger points take more time · click one to see its ops</source>
        <translation>点越大耗时越多 · 点击查看其算子</translation>
    </message>
    <message>
        <source>%1, the best that was observed</source>
        <translation>%1（实测最高值）</translation>
    </message>
    <message>
        <source>No op with a FLOP count</source>
        <translation>没有可计算 FLOP 的算子</translation>
    </message>
    <message>
        <source>Clear the filter, or choose all units and the whole capture.</source>
        <translation>请清除筛选，或选择所有执行单元和整次采集。</translation>
    </message>
</context>
<context>
    <name>npuscope::RooflinePlot</name>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>FLOP per byte</source>
        <translation>每字节 FLOP</translation>
    </message>
</context>
<context>
    <name>npuscope::RunWords</name>
    <message>
        <source>%1 / step</source>
        <translation>%1 / 步</translation>
    </message>
    <message>
        <source>%1 at the peak</source>
        <translation>峰值 %1</translation>
    </message>
    <message>
        <source>no ops</source>
        <translation>无算子</translation>
    </message>
    <message>
        <source>synthetic</source>
        <translation>合成数据</translation>
    </message>
    <message>
        <source>%1 devices</source>
        <translation>%1 个设备</translation>
    </message>
</context>
<context>
    <name>npuscope::SampleLinePicker</name>
    <message>
        <source>Kind of line</source>
        <translation>日志行类型</translation>
    </message>
    <message>
        <source>Sample line</source>
        <translation>示例行</translation>
    </message>
    <message>
        <source>Click a number to make it the step time, or the clock</source>
        <translation>点击一个数字，将其作为单步耗时或时间戳</translation>
    </message>
    <message>
        <source>Line %1, ×%2</source>
        <translation>第 %1 行，×%2</translation>
    </message>
</context>
<context>
    <name>npuscope::SeriesPanel</name>
    <message>
        <source>Runs of the series</source>
        <translation>系列中的数据</translation>
    </message>
    <message>
        <source>Budgets of the series</source>
        <translation>各份数据的耗时拆解</translation>
    </message>
    <message>
        <source>Ops against runs</source>
        <translation>各份数据的算子</translation>
    </message>
    <message>
        <source>Operators</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>double-click one to compare it with the run before</source>
        <translation>双击一行，与前一份数据对比</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Move up</source>
        <translation>上移</translation>
    </message>
    <message>
        <source>Move down</source>
        <translation>下移</translation>
    </message>
    <message>
        <source>Where the time goes</source>
        <translation>耗时拆解</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Loss</translation>
    </message>
    <message>
        <source>Utilization</source>
        <translation>利用率</translation>
    </message>
    <message>
        <source>Comparing the runs…</source>
        <translation>正在对比各份数据…</translation>
    </message>
    <message>
        <source>Fewer than two of these runs have steps or ops to compare</source>
        <translation>有迭代或算子可对比的数据不足两份</translation>
    </message>
    <message>
        <source>Ratios and verdicts are relative to the first run.</source>
        <translation>比值和结论均以第一份数据为基线。</translation>
    </message>
    <message>
        <source>Left out, with nothing to compare: %1.</source>
        <translation>因没有可对比的内容而略去：%1。</translation>
    </message>
    <message>
        <source>Synthetic data.</source>
        <translation>合成数据。</translation>
    </message>
    <message>
        <source>summed · those that differ most come first</source>
        <translation>累计耗时 · 差异大的在前</translation>
    </message>
    <message>
        <source>Logs record no ops</source>
        <translation>日志不记录算子</translation>
    </message>
    <message>
        <source>Budgets…</source>
        <translation>各份数据的耗时拆解…</translation>
    </message>
</context>
<context>
    <name>npuscope::SidePicker</name>
    <message>
        <source>%1 run</source>
        <translation>选择%1</translation>
    </message>
    <message>
        <source>%1 rank</source>
        <translation>%1的 rank</translation>
    </message>
    <message>
        <source>%1 step or range</source>
        <translation>%1的迭代或区间</translation>
    </message>
    <message>
        <source>Typical step</source>
        <translation>典型迭代</translation>
    </message>
    <message>
        <source>Whole capture</source>
        <translation>整次采集</translation>
    </message>
    <message>
        <source>Range of %1</source>
        <translation>%1 的区间</translation>
    </message>
    <message>
        <source>Dragged range</source>
        <translation>拖选的区间</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>Typical %1 step</source>
        <translation>典型 %1 迭代</translation>
    </message>
</context>
<context>
    <name>npuscope::Sidebar</name>
    <message>
        <source>Runs</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>RUNS</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Drop folders, traces or logs here</source>
        <translation>将目录、trace 或日志拖到此处</translation>
    </message>
    <message>
        <source>base</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>new</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Compare as base</source>
        <translation>设为基线</translation>
    </message>
    <message>
        <source>Compare as new</source>
        <translation>设为对比数据</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Move up</source>
        <translation>上移</translation>
    </message>
    <message>
        <source>Move down</source>
        <translation>下移</translation>
    </message>
</context>
<context>
    <name>npuscope::StartPage</name>
    <message>
        <source>Recent runs</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Open folder…</source>
        <translation>打开目录…</translation>
    </message>
    <message>
        <source>Open file…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Try the synthetic demo</source>
        <translation>打开示例</translation>
    </message>
    <message>
        <source>Drop a profiling folder or a trace here</source>
        <translation>将性能采集目录或 trace 拖到此处</translation>
    </message>
    <message>
        <source>Raw Ascend folders, exports and databases, GPU traces and training logs, also in archives.
Drop a second one to compare the two.</source>
        <translation>支持昇腾的原始目录、导出文件和数据库，GPU trace，训练日志，以及它们的压缩包。
再拖入一个即可对比。</translation>
    </message>
    <message>
        <source>The runs that you open will be listed here.</source>
        <translation>打开过的数据会列在这里。</translation>
    </message>
    <message>
        <source>%1 / step</source>
        <translation>%1 / 步</translation>
    </message>
    <message>
        <source>Where you left off</source>
        <translation>上次的工作</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Open remote…</source>
        <translation>打开远程数据…</translation>
    </message>
</context>
<context>
    <name>npuscope::StepStrip</name>
    <message>
        <source>Steps</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>%1 steps</source>
        <translation>%1 个迭代</translation>
    </message>
</context>
<context>
    <name>npuscope::StepsPage</name>
    <message>
        <source>By cause</source>
        <translation>按原因</translation>
    </message>
    <message>
        <source>By phase</source>
        <translation>按阶段</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>click a step to open it · drag to zoom, double-click for all</source>
        <translation>点击迭代可打开 · 拖动可缩放，双击显示全部</translation>
    </message>
    <message>
        <source>All steps</source>
        <translation>所有迭代</translation>
    </message>
    <message>
        <source>elapsed time; the parts add up to the step</source>
        <translation>实际经过的时间；各部分之和等于单步耗时</translation>
    </message>
    <message>
        <source>What marks a step</source>
        <translation>迭代划分依据</translation>
    </message>
    <message>
        <source>Repeating ops</source>
        <translation>重复的算子序列</translation>
    </message>
    <message>
        <source>No steps were recorded</source>
        <translation>未记录迭代</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>step %1, %2 from typical</source>
        <translation>迭代 %1，较典型值 %2</translation>
    </message>
    <message>
        <source>Typical step</source>
        <translation>典型迭代</translation>
    </message>
    <message>
        <source>Fastest steady step</source>
        <translation>最快的稳定迭代</translation>
    </message>
    <message>
        <source>Slowest steady step</source>
        <translation>最慢的稳定迭代</translation>
    </message>
    <message>
        <source>Warm-up</source>
        <translation>预热</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>no slow steps at the start</source>
        <translation>开头没有慢迭代</translation>
    </message>
    <message>
        <source>the first step</source>
        <translation>第一个迭代</translation>
    </message>
    <message>
        <source>the first %1 steps</source>
        <translation>前 %1 个迭代</translation>
    </message>
    <message>
        <source>Kinds of step</source>
        <translation>迭代类型</translation>
    </message>
    <message>
        <source>click one to make all pages about it</source>
        <translation>点击一种类型，所有页面即以它为准</translation>
    </message>
    <message>
        <source>the host ran ahead; each step is timed on the device, by the work that it launched</source>
        <translation>Host 下发领先于 Device；单步耗时按 Device 执行该迭代任务的时间计算</translation>
    </message>
    <message>
        <source>A kernel test has none. The Overview has its times.</source>
        <translation>单算子测试没有迭代，耗时见“概览”页。</translation>
    </message>
    <message>
        <source>In PyTorch give the profiler a schedule and call prof.step() after each step. In TensorFlow or MindSpore on Ascend turn training_trace on.</source>
        <translation>PyTorch 请为 profiler 设置 schedule，并在每个迭代后调用 prof.step()。昇腾上的 TensorFlow 或 MindSpore 请开启 training_trace。</translation>
    </message>
</context>
<context>
    <name>npuscope::TableView</name>
    <message>
        <source>Copy selected rows</source>
        <translation>复制所选行</translation>
    </message>
    <message>
        <source>Copy table</source>
        <translation>复制表格</translation>
    </message>
    <message>
        <source>Export table…</source>
        <translation>导出表格…</translation>
    </message>
</context>
<context>
    <name>npuscope::TimelineColours</name>
    <message>
        <source>Colour of ops</source>
        <translation>算子的颜色</translation>
    </message>
    <message>
        <source>Colour by unit</source>
        <translation>按单元着色</translation>
    </message>
    <message>
        <source>Colour by op type</source>
        <translation>按算子类型着色</translation>
    </message>
    <message>
        <source>Colour by module</source>
        <translation>按模块着色</translation>
    </message>
    <message>
        <source>the rest</source>
        <translation>其余</translation>
    </message>
    <message>
        <source>No modules were recorded. In PyTorch, profile with with_stack=True.</source>
        <translation>未记录模块。在 PyTorch 中请以 with_stack=True 采集。</translation>
    </message>
    <message>
        <source>Colour by family</source>
        <translation>按算子大类着色</translation>
    </message>
</context>
<context>
    <name>npuscope::TimelineInput</name>
    <message>
        <source>Unpin</source>
        <translation>取消置顶</translation>
    </message>
    <message>
        <source>Pin to the top</source>
        <translation>置顶</translation>
    </message>
    <message>
        <source>Unfold</source>
        <translation>展开</translation>
    </message>
    <message>
        <source>Fold</source>
        <translation>折叠</translation>
    </message>
    <message>
        <source>Hide group</source>
        <translation>隐藏分组</translation>
    </message>
    <message>
        <source>Hide lane</source>
        <translation>隐藏泳道</translation>
    </message>
    <message>
        <source>Show hidden lanes</source>
        <translation>显示隐藏的泳道</translation>
    </message>
    <message>
        <source>Copy name</source>
        <translation>复制名称</translation>
    </message>
    <message>
        <source>Copy details</source>
        <translation>复制详情</translation>
    </message>
    <message>
        <source>All like this</source>
        <translation>所有同类事件</translation>
    </message>
    <message>
        <source>Write a note…</source>
        <translation>添加备注…</translation>
    </message>
</context>
<context>
    <name>npuscope::TimelinePage</name>
    <message>
        <source>Show %1 hidden</source>
        <translation>显示 %1 个隐藏项</translation>
    </message>
    <message>
        <source>Nothing with a time was recorded</source>
        <translation>没有任何带时间的记录</translation>
    </message>
    <message>
        <source>The capture has no ops, host calls or steps to draw. The Overview says what is missing.</source>
        <translation>本次采集没有可绘制的算子、Host 调用或迭代。缺少的内容见“概览”。</translation>
    </message>
    <message>
        <source>Host steps</source>
        <translation>Host 迭代</translation>
    </message>
    <message>
        <source>No match</source>
        <translation>无匹配</translation>
    </message>
    <message>
        <source>%1 of %2 · Enter for the next, Esc to clear</source>
        <translation>第 %1 个，共 %2 个 · Enter 下一个，Esc 清除</translation>
    </message>
    <message>
        <source>%1 found · Enter goes to them</source>
        <translation>找到 %1 个 · 按 Enter 跳转</translation>
    </message>
    <message>
        <source>Search ops and calls  ( / )</source>
        <translation>搜索算子和调用  ( / )</translation>
    </message>
    <message>
        <source>Device lanes</source>
        <translation>Device 泳道</translation>
    </message>
    <message>
        <source>Lanes by unit</source>
        <translation>按执行单元分泳道</translation>
    </message>
    <message>
        <source>Lanes by stream</source>
        <translation>按流分泳道</translation>
    </message>
    <message>
        <source>Filter lanes</source>
        <translation>筛选泳道</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>搜索结果</translation>
    </message>
    <message>
        <source>Query</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Counters that never change</source>
        <translation>恒定不变的计数器</translation>
    </message>
    <message>
        <source>Ops on the path: %1 · Enter goes to them</source>
        <translation>路径上有 %1 个算子 · 按 Enter 逐个查看</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Library frames</source>
        <translation>库函数栈帧</translation>
    </message>
    <message>
        <source>Notes (%1)</source>
        <translation>备注（%1）</translation>
    </message>
    <message>
        <source>Click an event or a gap, or drag a range · W S zoom · A D pan</source>
        <translation>单击事件或空闲段，或拖选范围 · W S 缩放 · A D 平移</translation>
    </message>
</context>
<context>
    <name>npuscope::TimelineView</name>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>No lane to show. Clear the lane filter, or show the hidden lanes.</source>
        <translation>没有可显示的泳道。请清除泳道筛选，或显示隐藏的泳道。</translation>
    </message>
</context>
<context>
    <name>npuscope::TwinTimelines</name>
    <message>
        <source>its start was not recorded</source>
        <translation>未记录其开始时间</translation>
    </message>
    <message>
        <source>Both timelines</source>
        <translation>两条时间线</translation>
    </message>
    <message>
        <source>Show host</source>
        <translation>显示 Host</translation>
    </message>
    <message>
        <source>Hide host</source>
        <translation>隐藏 Host</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>L aligns the two chosen ops at their starts, R at their ends</source>
        <translation>L 按所选两个算子的开始对齐，R 按结束对齐</translation>
    </message>
    <message>
        <source>choose an op of the other run too, to align on the pair</source>
        <translation>再选择另一份数据的一个算子，即可按这两个算子对齐</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>one zoom for both · W S zoom, A D pan · click an op to highlight its counterparts</source>
        <translation>两侧同步缩放 · W S 缩放，A D 平移 · 单击算子可高亮对应算子</translation>
    </message>
</context>
<context>
    <name>npuscope::UtilizationPage</name>
    <message>
        <source>Utilization</source>
        <translation>利用率</translation>
    </message>
    <message>
        <source>drag to zoom, double-click for all</source>
        <translation>拖动可缩放，双击显示全部</translation>
    </message>
    <message>
        <source>%1 per step</source>
        <translation>每步 %1</translation>
    </message>
    <message>
        <source>in the capture</source>
        <translation>整次采集中</translation>
    </message>
    <message>
        <source>Peaks</source>
        <translation>波峰</translation>
    </message>
    <message>
        <source>%1; %2 busy overall</source>
        <translation>%1；总体利用率 %2</translation>
    </message>
    <message>
        <source>Peak height</source>
        <translation>波峰利用率</translation>
    </message>
    <message>
        <source>median, in bins of %1</source>
        <translation>中位数，按 %1 分箱</translation>
    </message>
    <message>
        <source>Peak length</source>
        <translation>波峰时长</translation>
    </message>
    <message>
        <source>median, above half the highest</source>
        <translation>中位数，取最高值一半以上的部分</translation>
    </message>
    <message>
        <source>Period</source>
        <translation>周期</translation>
    </message>
    <message>
        <source>median, start to start</source>
        <translation>中位数，相邻波峰的起点间隔</translation>
    </message>
    <message>
        <source>needs two peaks</source>
        <translation>至少需要两个波峰</translation>
    </message>
</context>
<context>
    <name>npuscope::VerdictPanel</name>
    <message>
        <source>Synthetic data.</source>
        <translation>合成数据。</translation>
    </message>
    <message>
        <source>Fewer notes</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>› %1 more</source>
        <translation>› 另有 %1 条</translation>
    </message>
</context>
<context>
    <name>npuscope::WhatIfCard</name>
    <message>
        <source>Try a change</source>
        <translation>模拟改动</translation>
    </message>
    <message>
        <source>Share of the recorded time</source>
        <translation>占原耗时的比例</translation>
    </message>
    <message>
        <source>Show in timeline</source>
        <translation>在时间线中查看</translation>
    </message>
    <message>
        <source>Back to the plan</source>
        <translation>返回优化建议</translation>
    </message>
    <message>
        <source>Preparing the estimates…</source>
        <translation>正在准备估算…</translation>
    </message>
    <message>
        <source>All compute ops</source>
        <translation>所有计算算子</translation>
    </message>
    <message>
        <source>The host</source>
        <translation>Host 侧工作</translation>
    </message>
    <message>
        <source>The data loader</source>
        <translation>数据加载</translation>
    </message>
    <message>
        <source>Collectives</source>
        <translation>集合通信</translation>
    </message>
    <message>
        <source>Waits for other ranks</source>
        <translation>等待其他 rank</translation>
    </message>
    <message>
        <source>An op type</source>
        <translation>某种算子</translation>
    </message>
    <message>
        <source>A host call</source>
        <translation>某个 Host 调用</translation>
    </message>
    <message>
        <source>A module</source>
        <translation>某个模块</translation>
    </message>
    <message>
        <source>%1 of its time</source>
        <translation>原耗时的 %1</translation>
    </message>
    <message>
        <source>After</source>
        <translation>改动后</translation>
    </message>
    <message>
        <source>What changes</source>
        <translation>改动对象</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Remove it</source>
        <translation>完全去掉</translation>
    </message>
    <message>
        <source>Critical path</source>
        <translation>关键路径</translation>
    </message>
    <message>
        <source>Critical path…</source>
        <translation>关键路径…</translation>
    </message>
    <message>
        <source>Estimate…</source>
        <translation>收益估算…</translation>
    </message>
</context>
</TS>
