#pragma once

#include "ascend/export/ascend_trace.h"
#include "ascend/export/export_files.h"
#include "ascend/export/export_memory.h"
#include "ascend/export/export_steps.h"
#include "io/read_context.h"

namespace npuscope {

/// Joins the files of a text export. Each device's ops come from the best source that has any: the op
/// table, the trace, the partial timelines, the task times. Two sources are never added up.
class ExportReader {
public:
    /// `folderDevice` is the device to assume where no file names one.
    ExportReader(CaptureBuilder& builder, const ReadContext& context, std::optional<int> folderDevice = {});

    /// `trace` stands in for the trace files, if it was read already. A file that cannot be read is
    /// reported and passed over; if none can, this throws the first `InputError`.
    void read(const ExportFiles& files, std::optional<RawTrace> trace = {});

private:
    template <class Read>
    void readEach(ExportKind kind, Read read);
    std::optional<RawTrace> readTraces(ExportKind kind);
    void chooseTrace(std::optional<RawTrace> trace);
    void resolveDevices();
    bool lostRecords() const;
    void checkAgainstTrace(int device, const OpTable& table);
    void addDevices(const std::set<int>& devices);
    OpRows opsOf(int device);
    std::vector<Step> deviceStepsOf(int device, const OpRows& rows);
    RowsByDevice& tasks();
    void dropRepeatedRows(RowsByDevice& tables, ExportKind kind);

    CaptureBuilder& m_builder;
    ReadContext m_context;
    std::optional<int> m_folderDevice;
    const ExportFiles* m_files = nullptr;
    /// The device of files that name none.
    int m_defaultDevice = 0;

    RowsByDevice m_tables;
    std::optional<AscendTrace> m_trace;
    MemoryByDevice m_memory;
    std::map<std::optional<int>, StepsByModel> m_stepTables;
    /// The task times are read only when `tasks` is first called.
    std::optional<RowsByDevice> m_tasks;

    bool m_readAny = false;
    std::exception_ptr m_firstError;
};

} // namespace npuscope
