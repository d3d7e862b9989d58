#pragma once

#include "device/device_figures.h"
#include "present/table.h"

namespace npuscope {

/// FLOP, bytes, their rates, the share of the peak, the bound and the headroom.
std::vector<ColumnOf<Efficiency>> efficiencyColumns(Vendor vendor);

/// Adds those columns, for items that have a member `efficiency`.
template <class Item>
void addEfficiencyColumns(std::vector<ColumnOf<Item>>& columns, Vendor vendor)
{
    for (const ColumnOf<Efficiency>& column : efficiencyColumns(vendor))
        columns.emplace_back(
            column.key, column.quantity,
            [value = column.value](const Item& item) { return value(item.efficiency); }, column.title);
}

/// "17.6 TFLOP a step, 8.0 % of the peak of 270 TFLOPS". Empty if nothing is known.
Message describeStepEfficiency(const DeviceTotals& totals);
/// "MFU 0.6 % (peak 164 TFLOPS)". It is empty without steps, a FLOP count or a peak.
Message describeMfu(const DeviceTotals& totals);

/// Where the peak is from, and what share of compute had a formula. A sentence each.
std::vector<Message> describePeak(const DeviceTotals& totals, const DeviceFacts& device);

/// Why the device has no FLOP or no peak, and what would give them; empty if it has both.
Message whyNoEfficiency(const DeviceFigures& figures);

/// "16-bit", "HF32"
Message titleOf(Precision precision, Vendor vendor);

} // namespace npuscope
