#include "io/folder.h"
#include "support/catch.h"
#include "support/property.h"
#include "support/samples.h"

namespace npuscope::test {
namespace {

const std::string ascendSql = R"(
    CREATE TABLE STRING_IDS(id, value);
    INSERT INTO STRING_IDS VALUES (1,'N/A'), (2,'aclnnMul_Mul'), (3,'KERNEL_AIVEC'), (4,'MEMCPY_ASYNC'), (5,'AI_CORE'),
        (6,'hcom_allReduce__1_0_1'), (7,'aten::mul'), (8,'launch'), (9,'PTA'), (10,'aiv_mte2_ratio'), (11,'"8,3"'),
        (12,'198.51.100.1%eth0'), (13,'Enqueue'), (14,'allreduceAivKernel');
    CREATE TABLE COMPUTE_TASK_INFO(globalTaskId, name, opType, taskType, inputShapes);
    INSERT INTO COMPUTE_TASK_INFO VALUES (1,2,1,1,11), (4,14,1,1,1);
    CREATE TABLE TASK_PMU_INFO(globalTaskId, name, value);
    INSERT INTO TASK_PMU_INFO VALUES (1,10,0.75);
    CREATE TABLE COMMUNICATION_OP(opName, opType, startNs, endNs, connectionId, groupName);
    INSERT INTO COMMUNICATION_OP VALUES (6,1,1700000000000000501,1700000000000000601,71,12);
    CREATE TABLE PYTORCH_API(startNs TEXT, endNs TEXT, globalTid, name, type, connectionId);
    INSERT INTO PYTORCH_API VALUES ('1700000000000000010','1700000000000000050',5,7,50001,0),
        ('1700000000000000060','1700000000000000070',5,13,50002,1);
    CREATE TABLE CONNECTION_IDS(id, connectionId);
    INSERT INTO CONNECTION_IDS VALUES (1,70), (0,70);
    CREATE TABLE CANN_API(startNs, endNs, globalTid, name, type, connectionId);
    INSERT INTO CANN_API VALUES (1700000000000000080,1700000000000000090,6,8,10000,70);
    CREATE TABLE STEP_TIME(id, startNs, endNs);
    INSERT INTO STEP_TIME VALUES (9,1700000000000000000,1700000000000001000);
    CREATE TABLE MEMORY_RECORD(component, time_stamp, total_allocated, deviceId);
    INSERT INTO MEMORY_RECORD VALUES (9,1700000000000000020,4096,3);
    CREATE TABLE RANK_DEVICE_MAP(rankId, deviceId);
    INSERT INTO RANK_DEVICE_MAP VALUES (2,3);
    CREATE TABLE TASK(startNs, endNs, deviceId, streamId, connectionId, globalTaskId, taskType);
    INSERT INTO TASK VALUES (1700000000000000101,1700000000000000111,3,2,70,1,3), (1700000000000000201,1700000000000000213,3,2,72,1,3),
        (1700000000000000300,1700000000000000310,3,2,73,2,4), (1700000000000000500,1700000000000000600,3,2,71,3,5),
        (1700000000000000510,1700000000000000590,3,2,71,4,3);
)";

const std::string databaseName = "r_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_2.db";

} // namespace

TEST_CASE("Ascend database: tasks with info and collectives are the ops, linked through both numberings",
          "[importers]")
{
    const WholeRun run = openFiles({{"renamed", databaseOf(ascendSql)}});
    CHECK(opLines(run) ==
          Lines{"Mul ai_vector 0+10", "Mul ai_vector 100+12", "hcom_allReduce_ communication 400+100"});
    const DeviceRef device = run.devices().at(0);
    CHECK(device->id == 3);
    CHECK(device->rank == 2);
    CHECK(device->ops.start[0] == 1'700'000'000'000'000'101);
    CHECK(device.text(device->ops.frameworkOp[0]) == "aten::mul");
    CHECK(device.capture->tracks[device->ops.runtimeCall[0].track].process == "CANN");
    CHECK(device.text(device->ops.shapes(0)) == "8,3");
    CHECK(device->ops.pipes[0][Pipe::Load] == 0.75);
    CHECK(device->steps.at(0).number == 9);
    CHECK(device->memory.peakBytes == 4096);
    CHECK(device.capture->strings.find("198.51.100.1%eth0") == StringId::None);
    CHECK(device.capture->tracks.front().slices.size() == 1);
}

TEST_CASE("Ascend database: the queue's pairs and the senders of uncounted tasks are kept, also when saved",
          "[importers]")
{
    const Scratch folder(Files{{"a.db", databaseOf(ascendSql + R"(
        INSERT INTO STRING_IDS VALUES (20,'Dequeue@Mul'), (21,'aclrtMemcpyAsync');
        INSERT INTO PYTORCH_API VALUES ('1700000000000000075','1700000000000000095',6,20,50002,2);
        INSERT INTO CONNECTION_IDS VALUES (2,70);
        INSERT INTO CANN_API VALUES (1700000000000000250,1700000000000000260,6,21,20000,73);)")}});
    REQUIRE(runCommand({"convert", folder / "a.db", "-o", folder / "a.npuscope"}).status == 0);
    const WholeRun run = openRun(folder / GENERATE("a.db", "a.npuscope"));
    CHECK(edgeLines(*run.whole.front(), EdgeKind::Queue) == Lines{"Enqueue > Dequeue@Mul"});
    CHECK(edgeLines(*run.whole.front(), EdgeKind::UncountedTask) ==
          Lines{"AscendCL@aclrtMemcpyAsync > MEMCPY_ASYNC"});
}

TEST_CASE("Ascend database: a call's shapes and types are told apart whichever column holds them",
          "[importers]")
{
    for (const std::string columns :
         {"inputShapes = 20, inputDtypes = 21", "inputShapes = 21, inputDtypes = 20"}) {
        std::string sql = ascendSql + R"(
            INSERT INTO STRING_IDS VALUES (20,'32,5'), (21,'float');
            ALTER TABLE PYTORCH_API ADD inputShapes;
            ALTER TABLE PYTORCH_API ADD inputDtypes;
            UPDATE PYTORCH_API SET )";
        const WholeRun run = openFiles({{"a.db", databaseOf(sql.append(columns))}});
        const DeviceRef device = run.devices().at(0);
        CHECK(device.text(device->ops.frameworkShapes[0]) == "32,5");
        CHECK(device.text(device->ops.frameworkInputTypes[0]) == "float32");
    }
}

TEST_CASE("a database wins over the text beside it, unless it is damaged", "[importers]")
{
    Files files{{databaseName, databaseOf("PRAGMA journal_mode = WAL;" + ascendSql)},
                {"r_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
                 "Name,Start Time(us),Duration(us)\nAdd,1,2\n"}};
    const Scratch folder(files);
    CHECK(opLines(openRun(folder.path())).size() == 3);
    CHECK(listFolder(folder / "r_ascend_pt/ASCEND_PROFILER_OUTPUT").files.size() == 2);
    files[databaseName].resize(50);
    CHECK(opLines(openFiles(files)) == Lines{"Add other 0+2000"});
    CHECK(problemLines(openFiles(files)) == Lines{"damaged-source×1"});
}

TEST_CASE("a database cut at any byte keeps the rows of its whole pages, and says so", "[importers]")
{
    const std::string whole = databaseOf(ascendSql + R"(
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
        INSERT INTO TASK SELECT 1700000000000001000 + i * 20, 1700000000000001010 + i * 20, 3, 2, NULL, 1, 3 FROM n;)");
    const Lines all = opLines(openFiles({{"a.db", whole}}));
    REQUIRE(all.size() == 2003);
    CHECK(holds([&] {
        const auto lost = anyBetween<std::size_t>(1, 30'000);
        const WholeRun run = openFiles({{"a.db", whole.substr(0, whole.size() - lost)}});
        const Lines kept = opLines(run);
        RC_ASSERT(!run.complete());
        RC_ASSERT(std::equal(kept.begin(), kept.end(), all.begin()));
        RC_ASSERT(kept.size() + (lost + 4096) / 25 >= all.size());
    }));
}

TEST_CASE("Nsight: correlation ids join within a process, and a range can be the step", "[importers]")
{
    const Scratch folder(Files{{"run.nsys-rep", "closed"}, {"run.sqlite", databaseOf(R"(
        CREATE TABLE StringIds(id, value);
        INSERT INTO StringIds VALUES (1,'gemm'), (2,'ncclDevKernel'), (3,'cudaLaunchKernel'), (4,'SECRET=1');
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, correlationId, globalPid, demangledName);
        INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (100,110,0,7,5,2<<24,1), (200,230,0,7,6,2<<24,2);
        CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start, end, deviceId, copyKind);
        INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (300,305,0,2);
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (20,30,1<<24|9,5,3), (50,60,2<<24|9,5,3);
        CREATE TABLE NVTX_EVENTS(start, end, globalTid, text);
        INSERT INTO NVTX_EVENTS VALUES (10,40,1<<24|9,'aten::add, seq = 1'), (45,70,2<<24|9,'aten::mm, seq = 1, op_id = 9'),
            (0,150,2<<24|9,'iteration 1'), (150,400,2<<24|9,'iteration 2');)")}});
    const WholeRun run = openRun(folder / "run.nsys-rep");
    CHECK(opLines(run) ==
          Lines{"gemm gpu_kernel 0+10", "ncclDevKernel communication 100+30", "Memcpy DtoH memory 200+5"});
    CHECK(run.devices().at(0).text(run.devices().at(0)->ops.frameworkOp[0]) == "aten::mm");
    CHECK(run.whole.front()->strings.find("SECRET=1") == StringId::None);
    CHECK(runCommand({"steps", folder.path(), "--step-range", "iteration", "--format", "csv"}).out ==
          Holding{"2,250,"});
    CHECK(runCommand({"steps", folder.path(), "--step-range", "epoch"}).status == 2);
}

} // namespace npuscope::test
