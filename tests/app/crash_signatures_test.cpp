#include "base/pattern.h"
#include "base/strings.h"
#include "logs/crash.h"
#include "present/catalogue.h"
#include "support/catch.h"
#include "support/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace npuscope::test {

namespace {

struct CrashSample {
    /// The id of the signature's title, without "crash.".
    std::string signature;
    std::string log;
    /// The ids of the remedies that apply, in order and without "cure.".
    std::string remedies;
};

/// PyTorch's report from a device of 60 GiB, of which 1 GiB is free.
std::string shortageLine(std::string_view device, int allocated, int reserved)
{
    return fmt::format("RuntimeError: {} out of memory. Tried to allocate 2.00 GiB (60.00 GiB total capacity; "
                       "{}.00 GiB already allocated; 1.00 GiB free; {}.00 GiB reserved in total by PyTorch)",
                       device, allocated, reserved);
}

std::string failedWait(int code)
{
    return fmt::format("RuntimeError: ACL stream synchronize failed, error code is {}", code);
}

/// Made-up logs in the producers' wording. A new signature or remedy needs a row here.
std::vector<CrashSample> crashSamples()
{
    const std::string servingBanner = "INFO 03-01 10:00:00 [api_server.py:9] vLLM API server version 0.9\n";
    const std::string traceback = "Traceback (most recent call last):\n  File \"train.py\", line 9, in main\n";
    return {
        {"library", "ImportError: libhccl.so: cannot open shared object file: No such file or directory",
         "toolkit-env"},
        {"library", "OSError: libatb.so: cannot open shared object file: No such file or directory",
         "nnal-env"},
        {"dcmi", "dcmi model initialized failed, because the device is used. ret is -8020", "free-device"},
        {"streams", "RuntimeError: capture_begin: NPU function error, error code is 207008",
         "fewer-graphs upgrade-serving"},
        {"streams", "EL0009: The stream resources are insufficient.", "upgrade-serving"},
        {"streams", "[ERROR] RUNTIME(7,python): Alloc sq cq fail, stream_id=1984", "upgrade-serving"},
        {"pool-memory", shortageLine("NPU", 58, 58), "smaller-batch"},
        {"pool-memory", shortageLine("NPU", 40, 58), "segments smaller-batch"},
        {"pool-memory", shortageLine("NPU", 4, 4), "find-neighbour"},
        {"pool-memory", shortageLine("CUDA", 4, 4), "find-gpu-neighbour"},
        {"pool-memory", servingBanner + shortageLine("NPU", 58, 58), "serving-share serving-batch"},
        {"cann-memory", "EL0004: Failed to allocate memory.", "close-others leave-room"},
        {"cann-memory", servingBanner + "RuntimeError: NPU function error, error code is 207001",
         "close-others serving-share"},
        {"no-binary", "EZ9999: Op Cast does not has any binary.", "install-kernels other-type"},
        {"no-binary", "EZ9999: Cannot find bin of op Add, integral key 0/1/|float64/ND/",
         "install-kernels other-type"},
        {"no-binary", "EZ9999: Parse dynamic kernel config fail.", "install-kernels other-type"},
        {"data-type", "EZ1001: Tensor self not implemented for DT_COMPLEX64, should be in dtype support list.",
         "cast"},
        {"argument", "EZ1001: The k-axis of the two inputs are different.", "check-arguments"},
        {"python-module",
         "EC0010: Failed to import Python module [ModuleNotFoundError: No module named 'decorator'.].",
         "python-needs"},
        {"python-module", "E40020: Failed to import the Python module: No module named 'scipy'.",
         "python-needs"},
        {"hccl-port",
         "[ERROR] HCCL(7,python): socket type[0], listen on ip[192.0.2.1] and specific port[16666] fail.",
         "device-ports"},
        {"hccl-port", "[ERROR] HCCL(7,python): socket type[2], listen on ip[192.0.2.1] and port[60000] fail.",
         "host-ports"},
        {"hccl-port", "EJ0003: Failed to bind the IP port.", "device-ports host-ports"},
        {"hccl-port", "EI0019: Failed to enable listening for the host network adapter socket.",
         "device-ports host-ports"},
        {"hccp", "EJ0001: Failed to initialize the HCCP process.", "end-old-job"},
        {"rendezvous",
         "RuntimeError: The server socket has failed to listen on port 29500 (errno: 98 - Address already in "
         "use).",
         "other-port"},
        {"rendezvous",
         traceback + "torch.distributed.DistNetworkError: port: 29500, code: -98, name: EADDRINUSE",
         "other-port"},
        {"device-id", "EE1001: The argument is invalid. Reason: Set visible device failed, invalid device=8",
         "visible-devices"},
        {"device-id", "RuntimeError: Initialize: NPU function error: aclrtSetDevice, error code is 107001",
         "visible-devices"},
        {"device-memory", failedWait(507054), "check-health"},
        {"device-memory", "EZ9999: A multi-bit ECC error occurs when the kernel reads memory.", "check-health"},
        {"kernel-timeout", failedWait(507014), "blocking check-inputs"},
        {"kernel-timeout", "EZ9999: There is an aivec error exception, errorStr: timeout or trap error.",
         "check-inputs"},
        {"kernel-timeout", "EZ9999: The vector core execution times out.", "check-inputs"},
        {"kernel-fault", "EZ9999: errorStr: The DDR address of the MTE instruction is out of range.",
         "check-inputs"},
        {"kernel-fault", failedWait(507035), "check-inputs blocking"},
        {"kernel-fault", "EZ9999: The aicore execution is abnormal.", "check-inputs"},
        {"ai-cpu-timeout", "E30008: AI CPU operator execution time out.", "check-op"},
        {"ai-cpu-timeout", failedWait(507017), "check-op"},
        {"ai-cpu", "E39999: Aicpu kernel execute failed, device_id=0, fault op_name=MultinomialWithReplacement",
         "no-sampling"},
        {"ai-cpu", failedWait(507018), "blocking check-inputs"},
        {"compiler",
         "RuntimeError: SetPrecisionMode: NPU function error: AclSetCompileopt, error code is 500001",
         "python-needs"},
        {"open-device", "RuntimeError: Initialize: NPU function error: aclrtSetDevice, error code is 507033",
         "match-versions close-others"},
        {"collective-timeout", "EI0002: The wait execution of the Notify register times out.",
         "first-rank same-calls exec-timeout"},
        {"collective-timeout", failedWait(507048), "first-rank same-calls exec-timeout"},
        {"link-timeout", "EI0006: Getting socket times out.", "first-rank connect-timeout"},
        {"link-timeout", "[ERROR] HCCL(7,python): wait socket establish timeout, role[0] rank[1]",
         "first-rank connect-timeout"},
        {"peer-fault", failedWait(507057), "first-rank"},
        {"graph-failed", failedWait(507011), "run-eagerly"},
        {"library", "ImportError: libascend_hal.so: cannot open shared object file", "driver-path"},
        {"fork", "RuntimeError: Cannot re-initialize NPU in forked subprocess.", "spawn"},
        {"fork", servingBanner + "RuntimeError: Cannot re-initialize NPU in forked subprocess.",
         "spawn-workers"},
        {"symbol", "ImportError: /env/libtorch_npu.so: undefined symbol: _ZN3c104impl", "match-torch"},
        {"symbol", "ImportError: /env/libtorch_npu.so: undefined symbol: aclrtNew", "match-cann"},
        {"wants-cuda", "AssertionError: Torch not compiled with CUDA enabled", "use-npu"},
        {"buffer-size", "EZ9999: HCCL_BUFFSIZE is too SMALL, should larger than 512MB", "buffer-size"},
        {"cann-module", "ModuleNotFoundError: No module named 'tbe'", "toolkit-env keep-python-path"},
        {"numpy", "AttributeError: `np.float_` was removed in the NumPy 2.0 release.", "old-numpy"},
        {"static-tls", "ImportError: /env/libgomp.so.1: cannot allocate memory in static TLS block", "preload"},
        {"shared-memory", "RuntimeError: It is possible that dataloader's workers are out of shared memory.",
         "shared-memory"},
        {"pool-memory", servingBanner + shortageLine("NPU", 40, 58), "serving-share serving-batch"},
        {"pool-memory", "RuntimeError: Device(id:0) memory isn't enough and alloc failed", "smaller-batch"},
        {"kernel-fault", servingBanner + failedWait(507035), "check-inputs blocking-eagerly"},
        {"kernel-timeout", servingBanner + failedWait(507014), "blocking-eagerly check-inputs"},
        {"ai-cpu", servingBanner + failedWait(507018), "blocking-eagerly check-inputs"},
        {"collective-timeout", "RuntimeError: [a/gloo/b.cc:78] Timed out waiting 8000ms for recv operation",
         "first-rank same-calls"},
        {"watchdog", "[Rank 3] Watchdog caught collective operation timeout: WorkHCCL(OpType=ALLGATHER)",
         "first-rank same-calls group-timeout"},
        {"host-memory", "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0.", "host-memory"},
        {"time-limit", "slurmstepd: error: *** JOB 7 ON a CANCELLED AT 10:00 DUE TO TIME LIMIT ***",
         "more-time"},
        {"cancelled", "slurmstepd: error: *** JOB 7 ON a CANCELLED AT 10:00 ***", ""},
        {"segfault", "run.sh: line 9: 77 Segmentation fault      (core dumped) python a.py", "fault-handler"},
        {"sigkill", "run.sh: line 9: 77 Killed                  python a.py", "host-memory"},
        {"sigterm", "Received 1 death signal, shutting down workers", "detach"},
        {"sigterm", "Received 15 death signal, shutting down workers", ""},
        {"peer-gone", "RuntimeError: [a/gloo/b.cc:553] Connection closed by peer", "first-rank"},
        {"abort", "Aborted (core dumped)", "fault-handler"},
        {"interrupted", traceback + "KeyboardInterrupt", ""},
    };
}

Crash crashOfLog(const std::string& text)
{
    const WholeRun run = openRun(Scratch().write("train.log", text + '\n'));
    REQUIRE(run.log);
    REQUIRE(run.log->failure);
    return explainCrash(*run.log->failure, run.log.get());
}

} // namespace

TEST_CASE("each sample of a crash gets its signature and the remedies that apply", "[app]")
{
    for (const CrashSample& sample : crashSamples()) {
        CAPTURE(sample.log);
        const Crash crash = crashOfLog(sample.log);
        CHECK(crash.title.id == "crash." + sample.signature);
        CHECK(crash.cause.text == std::string(split(sample.log, '\n').back()));
        Lines remedies;
        for (const Message& remedy : crash.remedies)
            remedies.push_back(replaced(std::get<Message>(remedy.arguments.at(0).value).id, "cure.", ""));
        CHECK(fmt::format("{}", fmt::join(remedies, " ")) == sample.remedies);
        // An id that the catalogue lacks would show in the text.
        const std::string words = fmt::format("{} {} {}", inEnglish(crash.title), inEnglish(crash.meaning),
                                              fmt::join(textsOf(crash.remedies), " "));
        for (const char* id : {"crash.", "cure.", "basis."})
            CHECK_FALSE(contains(words, id));
    }
    // The compiler's code counts only beside a word about compiling.
    CHECK(crashOfLog(failedWait(500001)).meaning.empty());
}

TEST_CASE("every crash signature has a sample for each of its patterns and remedies", "[app]")
{
    const nlohmann::json table =
        nlohmann::json::parse(contentOf(NPUSCOPE_SOURCE "/resources/knowledge/crashes.json"));
    REQUIRE(!table.at("signatures").empty());
    for (const nlohmann::json& signature : table.at("signatures")) {
        const std::string title = signature.at("title");
        Lines causes;
        std::set<std::string> remedies;
        for (const CrashSample& sample : crashSamples()) {
            if ("crash." + sample.signature != title)
                continue;
            causes.emplace_back(split(sample.log, '\n').back());
            for (const std::string_view remedy : split(sample.remedies, ' '))
                remedies.insert(fmt::format("cure.{}", remedy));
        }
        for (const nlohmann::json& root : signature.at("root")) {
            const std::string expression = root;
            CAPTURE(title, expression);
            const Pattern pattern(expression);
            CHECK(std::ranges::any_of(causes,
                                      [&](const std::string& cause) { return pattern.isFoundIn(cause); }));
        }
        for (const nlohmann::json& remedy : signature.at("remedies")) {
            const std::string message = remedy.at("message");
            CAPTURE(title, message);
            CHECK(remedies.contains(message));
        }
    }
}

TEST_CASE("each of CANN's numbers that the table lists has its meaning", "[app]")
{
    const nlohmann::json table =
        nlohmann::json::parse(contentOf(NPUSCOPE_SOURCE "/resources/knowledge/crashes.json"));
    for (const nlohmann::json& number : table.at("meanings"))
        CHECK(hasWording("number." + number.get<std::string>()));
    CHECK(textsOf(crashOfLog(failedWait(507046)).details) ==
          Lines{"CANN's code 507046 means: waiting for a stream timed out."});
}

} // namespace npuscope::test
