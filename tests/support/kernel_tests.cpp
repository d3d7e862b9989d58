#include "support/kernel_tests.h"

namespace npuscope::test {

Files mixedKernelFiles(const std::string& folder, const std::string& name)
{
    const std::string cores = "block_id,sub_block_id,aic_time(us),aiv_time(us),";
    return {
        {folder + "/OpBasicInfo.csv",
         "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Current Freq,Rated Freq,\n" +
             name + ",mix,100,1,2,0,800,1800,\n"},
        {folder + "/PipeUtilization.csv",
         cores +
             "aic_cube_ratio,aic_mte2_time(us),aic_mte2_ratio,aiv_vec_ratio,aiv_mte2_time(us),aiv_mte2_ratio,\n"
             "0,cube0,50,N/A,0.2,30,0.3,N/A,N/A,N/A,\n"
             "0,vector0,N/A,90,N/A,N/A,N/A,0.4,80,0.8,\n"
             "0,vector1,N/A,96,N/A,N/A,N/A,0.4,90,0.9,\n"},
        // The rows of this table are in another order.
        {folder + "/L2Cache.csv",
         cores +
             "aic_total_hit_rate(%),aiv_write_cache_hit,aiv_write_cache_miss_allocate,aiv_write_hit_rate(%),"
             "aiv_total_hit_rate(%),\n"
             "0,vector1,N/A,96,N/A,0,0,0,100,\n"
             "0,vector0,N/A,90,N/A,3,1,75,20,\n"
             "0,cube0,50,N/A,90,N/A,N/A,N/A,N/A,\n"},
        {folder + "/Memory.csv",
         cores +
             "aic_main_mem_read_bw(GB/s),aiv_gm_to_ub_bw(GB/s),read_main_memory_datas(KB),GM_to_L1_datas(KB),"
             "GM_to_UB_datas(KB),GM_to_UB_bw_usage_rate(%),\n"
             "0,cube0,50,N/A,40,N/A,4096,2048,N/A,N/A,\n"
             "0,vector0,N/A,90,N/A,30,N/A,N/A,3000,15,\n"
             "0,vector1,N/A,96,N/A,50,N/A,N/A,5000,25,\n"},
        {folder + "/MemoryUB.csv",
         cores +
             "aiv_ub_read_bw_vector(GB/s),\n0,cube0,50,NA,NA,\n0,vector0,NA,90,150,\n0,vector1,NA,96,150,\n"},
        {folder + "/ResourceConflictRatio.csv", cores + "aiv_vec_total_cflt_ratio,aiv_vec_bankgroup_cflt_ratio,"
                                                        "aiv_vec_bank_cflt_ratio,aiv_mte2_wait_ratio,\n"
                                                        "0,cube0,50,N/A,N/A,N/A,N/A,N/A,\n"
                                                        "0,vector0,N/A,90,0.3,0.26,0.04,0.5,\n"
                                                        "0,vector1,N/A,96,0.1,0.06,0.04,0.7,\n"}};
}

} // namespace npuscope::test
