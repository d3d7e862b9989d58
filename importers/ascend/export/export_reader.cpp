#include "ascend/export/export_reader.h"

#include "ascend/common/communication_reports.h"
#include "ascend/export/op_csv.h"
#include "ascend/export/task_time_csv.h"
#include "base/parallel.h"
#include "trace/trace_reader.h"

namespace npuscope {
namespace {

/// Files that name no device belong to `device`; they never make a second one.
template <class T>
void assignUnnamed(std::map<std::optional<int>, T>& byDevice, int device)
{
    if (auto unnamed = byDevice.extract(std::nullopt)) {
        unnamed.key() = device;
        byDevice.insert(std::move(unnamed));
    }
}

template <class T>
std::set<int> devicesNamedIn(const std::map<std::optional<int>, T>& byDevice)
{
    std::set<int> devices;
    for (const auto& entry : byDevice) {
        if (entry.first)
            devices.insert(*entry.first);
    }
    return devices;
}

/// Collectives have the same names in every recording and on every rank, so only their times tell that a
/// report is of these ops.
void dropForeignTransfers(const Path& file, const Device& device, CaptureBuilder& builder)
{
    constexpr Nanos slack = 2000;
    const OpTable& ops = device.ops;
    std::vector<Transfer>& transfers = builder.reportOf(device).transfers;
    const auto mayBeOfOp = [&](const Transfer& transfer) {
        if (!transfer.range)
            return true;
        const Row row = ops.firstFrom(transfer.range->start - slack);
        return row < ops.size() && ops.start[row] <= transfer.range->start + slack;
    };
    if (transfers.empty() || ops.timedCount() < ops.size() ||
        std::ranges::count(ops.unit, Unit::Communication) == 0 || std::ranges::any_of(transfers, mayBeOfOp))
        return;
    builder.report(
        disagreementIn(file.string(), 0, countedMessage("differs.transfers", std::ssize(transfers))));
    transfers.clear();
}

} // namespace

ExportReader::ExportReader(CaptureBuilder& builder, const ReadContext& context, std::optional<int> folderDevice)
    : m_builder(builder), m_context(context), m_folderDevice(folderDevice)
{
}

template <class Read>
void ExportReader::readEach(ExportKind kind, Read read)
{
    std::optional<std::uint64_t> nextSlice;
    for (const Path& file : (*m_files)[kind]) {
        const std::optional<ExportName> name = parseExportName(file);
        if (name && name->slice > nextSlice.value_or(0) && (*m_files)[kind].size() > 1)
            m_builder.report({ProblemKind::MissingSlice, file.string(), Position::slice(nextSlice.value_or(0)),
                              *name->slice - nextSlice.value_or(0)});
        nextSlice.reset();
        if (name && name->slice)
            nextSlice = *name->slice + 1;
        try {
            read(file);
            m_readAny = m_readAny || kind <= ExportKind::TaskTimes;
        } catch (const InputError& error) {
            m_builder.report(unreadable(file, error.message));
            if (!m_firstError)
                m_firstError = std::current_exception();
        }
    }
}

std::optional<RawTrace> ExportReader::readTraces(ExportKind kind)
{
    if ((*m_files)[kind].empty() && (*m_files)[ExportKind::StepTrace].empty())
        return std::nullopt;
    const std::array dialects{&ascendDialect};
    TraceReader reader(m_builder, m_context, dialects);
    for (const ExportKind each : {kind, ExportKind::StepTrace})
        readEach(each, [&](const Path& file) { reader.read(file); });
    return std::move(reader).finish();
}

void ExportReader::chooseTrace(std::optional<RawTrace> trace)
{
    const bool hasPartial = !(*m_files)[ExportKind::PartialTrace].empty();
    if (!trace && (!hasPartial || !(*m_files)[ExportKind::Trace].empty()))
        trace = readTraces(ExportKind::Trace);
    if (trace)
        m_trace.emplace(std::move(*trace), m_builder);
    if (hasPartial && (!m_trace || (!m_trace->hasOps() && m_tables.empty())))
        m_trace.emplace(*readTraces(ExportKind::PartialTrace), m_builder);
}

void ExportReader::resolveDevices()
{
    const std::set<int> inTables = devicesNamedIn(m_tables);
    const std::set<int> inTrace = m_trace ? m_trace->namedDevices() : std::set<int>();
    const auto lowest = [](const std::set<int>& devices) {
        return devices.empty() ? std::nullopt : std::optional(*devices.begin());
    };
    const std::array byPrecedence{lowest(inTables),
                                  m_files->device,
                                  lowest(inTrace),
                                  m_folderDevice,
                                  lowest(devicesNamedIn(m_stepTables)),
                                  lowest(devicesNamedIn(m_memory)),
                                  std::optional(0)};
    m_defaultDevice =
        **std::ranges::find_if(byPrecedence, [](std::optional<int> device) { return device.has_value(); });
    assignUnnamed(m_tables, m_defaultDevice);
    assignUnnamed(m_stepTables, m_defaultDevice);
    if (!m_trace)
        return;
    std::optional<int> onlyDevice;
    if (inTrace.size() <= 1 && inTables.size() <= 1)
        onlyDevice = m_defaultDevice;
    m_trace->assignDevices(onlyDevice, m_defaultDevice);
}

void ExportReader::dropRepeatedRows(RowsByDevice& tables, ExportKind kind)
{
    for (auto& [device, rows] : tables) {
        if (const std::size_t dropped = rows.dropRepeatedRows(); dropped > 0)
            m_builder.report({.kind = ProblemKind::RepeatedRows,
                              .file = (*m_files)[kind].back().string(),
                              .count = dropped});
    }
}

RowsByDevice& ExportReader::tasks()
{
    if (!m_tasks) {
        m_tasks.emplace();
        readEach(ExportKind::TaskTimes,
                 [&](const Path& file) { readTaskTimes(file, m_defaultDevice, *m_tasks, m_builder); });
        dropRepeatedRows(*m_tasks, ExportKind::TaskTimes);
    }
    return *m_tasks;
}

bool ExportReader::lostRecords() const
{
    return std::ranges::any_of(m_builder.capture().problems, [](const Problem& problem) {
        using enum ProblemKind;
        constexpr std::array losingNothing{Unended, SumRow, RepeatedFile, RepeatedRows, RepairedEvent};
        return std::ranges::count(losingNothing, problem.kind) == 0;
    });
}

void ExportReader::checkAgainstTrace(int device, const OpTable& table)
{
    const std::span<const Path> files = (*m_files)[ExportKind::OpTable];
    // What is known to be lost is reported already.
    if (!m_trace || files.empty() || (*m_files)[ExportKind::Trace].empty() || lostRecords())
        return;
    const std::vector<OpMark> marks = m_trace->marksOf(device);
    const std::string file = files.back().string();
    if (std::ranges::none_of(marks, isCore, &OpMark::unit))
        return;
    if (table.empty())
        m_builder.report(disagreementIn(file, 0, Message("differs.empty-table")));
    else if (const std::optional<Problem> problem = compareWithTrace(table, marks, file))
        m_builder.report(*problem);
    else
        confirmWhole(m_builder.capture(), file);
}

OpRows ExportReader::opsOf(int device)
{
    OpRows rows = std::move(m_tables[device]);
    rows.sortByStart();
    checkAgainstTrace(device, rows.ops);
    if (!rows.ops.empty()) {
        if (m_trace) {
            m_trace->pairWithSlices(device, rows);
            m_trace->addFusedCollectives(device, rows);
        }
        if (rows.hasUnknownUnits())
            takeUnitsFromTasks(rows, tasks()[device]);
    } else if (m_trace) {
        rows = m_trace->opsOf(device);
    }
    if (rows.ops.empty()) {
        rows = opsOfTasks(std::move(tasks()[device]));
        if (!rows.ops.empty())
            m_builder.note(Message("note.ops-from-task-times"));
    }
    rows.settleCarriers(m_builder.strings());
    rows.inferTypes(m_builder);
    if (rows.hasUnknownUnits())
        m_builder.note(Message("note.units-not-recorded"));
    return rows;
}

std::vector<Step> ExportReader::deviceStepsOf(int device, const OpRows& rows)
{
    std::vector<Step> steps;
    if (m_trace)
        steps = m_trace->iterationsOf(device);
    if (steps.empty()) {
        steps = stepsOfLongestModel(m_stepTables[device]);
        placeStepsAtOps(steps, rows);
    }
    if (steps.empty())
        steps = stepsOfOpColumn(rows);
    return steps;
}

void ExportReader::addDevices(const std::set<int>& devices)
{
    const std::vector<Step> hostSteps = m_trace ? m_trace->hostSteps() : std::vector<Step>();
    if (!hostSteps.empty())
        m_builder.capture().hostSteps = hostSteps;
    for (const int id : devices) {
        OpRows rows = opsOf(id);
        std::vector<Step> steps = deviceStepsOf(id, rows);
        if ((rows.ops.empty() && steps.empty()) || m_builder.devices().contains(id))
            continue;
        Device& device = m_builder.device(id, Vendor::Ascend);
        device.ops = std::move(rows.ops);
        device.steps = hostSteps.empty() ? steps : hostSteps;
        coverStepsWithOps(device);
        if (m_trace)
            m_trace->adopt(rows.slice, device.ops);
    }
}

void ExportReader::read(const ExportFiles& files, std::optional<RawTrace> trace)
{
    m_files = &files;
    for (const Problem& problem : missingIterations(files))
        m_builder.report(problem);
    m_readAny = trace.has_value();
    readEach(ExportKind::OpTable,
             [&](const Path& file) { readOpTable(file, files.device, m_tables, m_builder, m_context); });
    dropRepeatedRows(m_tables, ExportKind::OpTable);
    chooseTrace(std::move(trace));
    readEach(ExportKind::StepTable,
             [&](const Path& file) { readStepTable(file, files.device, m_stepTables, m_builder); });
    readEach(ExportKind::MemoryRecords,
             [&](const Path& file) { readMemoryRecords(file, m_memory, m_builder); });
    readEach(ExportKind::Allocations, [&](const Path& file) { readAllocations(file, m_memory, m_builder); });
    readEach(ExportKind::ProcessMemory,
             [&](const Path& file) { readProcessMemory(file, m_memory, m_builder); });
    readEach(ExportKind::ComponentMemory,
             [&](const Path& file) { readComponentMemory(file, m_memory, m_builder); });
    resolveDevices();

    std::set<int> devices = devicesNamedIn(m_tables);
    devices.merge(devicesNamedIn(m_stepTables));
    if (m_trace)
        devices.merge(m_trace->devices());
    if (m_tables.empty() && !(m_trace && m_trace->hasOps()))
        devices.merge(devicesNamedIn(tasks()));
    if (!m_readAny && m_firstError)
        std::rethrow_exception(m_firstError);

    if (m_trace) {
        runSideBySideIf(m_trace->isLarge(),
                        {[&] { addDevices(devices); }, [this] { m_trace->joinLaunchFlows(); }});
        std::move(*m_trace).finish();
    } else {
        addDevices(devices);
    }
    if (const Device* device = m_builder.findDevice(m_defaultDevice)) {
        readEach(ExportKind::Transfers, [&](const Path& file) {
            readTransfers(file, *device, m_builder);
            dropForeignTransfers(file, *device, m_builder);
        });
        readEach(ExportKind::Links, [&](const Path& file) {
            m_builder.reportOf(*device).links = ReportFile(file, m_builder).links(&ReportFile::Entry::first);
        });
    }
    if (files.device)
        assignUnnamed(m_memory, *files.device);
    attachMemory(m_memory, m_builder);
}

} // namespace npuscope
