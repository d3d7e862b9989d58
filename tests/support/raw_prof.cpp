#include "support/raw_prof.h"

namespace npuscope::test {

std::string starsRecord(unsigned kind, unsigned a, unsigned b, std::uint64_t tick)
{
    return Bytes(64).put(0, 2, kind).put(2, 2, 0x6BD3).put(4, 2, a).put(6, 2, b).put(8, 8, tick).text;
}

Bytes hostRecord(std::size_t size, std::uint64_t time)
{
    return Bytes(size).put(0, 2, 0x5A5A).put(8, 4, 77).put(16, 8, time);
}

std::string queued(std::uint64_t time, unsigned task, unsigned kind, std::uint64_t kernel)
{
    return hostRecord(64, time).put(26, 2, 5).put(28, 2, task).put(32, 8, kind).put(40, 8, kernel).text;
}

Files rawProfFiles()
{
    return {
        {"P/device_0/info.json.0", R"({"platform_version":"5","DeviceInfo":[{"hwts_frequency":"50"}]})"},
        {"P/device_0/end_info.0", "{}"},
        {"P/device_0/dev_start.log.0", "cntvct: 1000\n"},
        {"P/device_0/host_start.log.0", "clock_monotonic_raw: 700\n"},
        {"P/device_0/start_info.0", R"({"clockMonotonicRaw":"200","collectionTimeBegin":"9000"})"},
        {"P/device_0/sample.json", R"({"aiv_profiling_events":"0x8,0xc"})"},
        {"P/device_0/data/stars_soc.data.0.slice_0",
         starsRecord(0, 5, 1, 1010) + starsRecord(1, 5, 1, 1020) + starsRecord(0, 0x2002, 5, 1030) +
             starsRecord(34, 5, 2, 1032) + starsRecord(35, 5, 2, 1036) + starsRecord(1, 0x2002, 5, 1040) +
             starsRecord(0, 5, 3, 1050) + starsRecord(1, 5, 3, 1060)},
        {"P/device_0/data/ffts_profile.data.0.slice_0", Bytes(128)
                                                            .put(0, 2, 40)
                                                            .put(4, 2, 5)
                                                            .put(6, 2, 1)
                                                            .put(20, 2, 1 << 13)
                                                            .put(32, 8, 100)
                                                            .put(56, 8, 25)
                                                            .text},
        {"P/host/data/unaging.additional.hash_dic.slice_0", "1:net/mul\n2:Mul\n3:fused_kernel\n"},
        {"P/host/data/unaging.additional.type_info_dic.slice_0",
         "10000_9:launch\n5000_0:KERNEL_AICORE\n5000_7:KERNEL_MIX_AIC\n5000_3:EVENT_WAIT\n5000_52:FFTS_PLUS\n"},
        {"P/host/data/aging.api_event.data.slice_0",
         hostRecord(40, 10).put(2, 2, 10'000).put(4, 4, 9).put(24, 8, 20).put(32, 8, 1).text},
        {"P/host/data/aging.compact.task_track.slice_0",
         queued(15, 1, 0) + queued(25, 2, 7, 3) + queued(35, 3, 3)},
        {"P/host/data/aging.compact.node_basic_info.slice_0",
         hostRecord(64, 18).put(24, 8, 1).put(32, 4, 2).put(36, 8, 2).text},
        {"P/host/data/aging.additional.tensor_info.slice_0",
         hostRecord(256, 18).put(32, 4, 1).put(44, 4, 1).put(48, 4, 8).put(52, 4, 3).text},
    };
}

} // namespace npuscope::test
