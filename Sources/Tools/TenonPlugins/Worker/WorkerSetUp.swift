import CTenonWorker
import Glibc
import TenonJSON
import TenonSupport

/// How a worker confines itself before it loads any of a plugin's code.
struct WorkerSetUp {
    let workingDirectory: String
    let memoryLimit: Int
    /// All that the worker may reach, or nil for no sandbox.
    let sandbox: Plugin.Permissions?
    let auditsAccess: Bool

    var json: JSON {
        [
            "directory": .string(workingDirectory), "memory": JSON(memoryLimit), "sandbox": sandbox?.json,
            "audit": .bool(auditsAccess),
        ]
    }

    /// Confines the calling process, which must have only one thread.
    func apply() throws {
        guard chdir(workingDirectory) == 0 else { throw TenonError(cannot: "enter \(workingDirectory)") }
        limitMemory()
        guard let sandbox else { return }
        let rules = tenon_file_rules_create()
        try check(-min(rules, 0))
        for (paths, writable) in [(sandbox.read, false), (sandbox.write + ["/dev/null"], true)] {
            // A path that cannot be opened stays forbidden, which is the safe side.
            for path in paths { tenon_file_rules_allow(rules, path, writable) }
        }
        try check(tenon_file_rules_enforce(rules))
        try check(tenon_system_calls_restrict(sandbox.network, !sandbox.write.isEmpty, auditsAccess))
    }

    /// The host watches the memory in use and can name the cause. This looser limit holds between its checks.
    private func limitMemory() {
        let bytes = rlim_t(MemoryUse(of: getpid())?.reserved ?? 0) + rlim_t(clamping: min(memoryLimit, .max / 8)) * 4
        var limit = rlimit(rlim_cur: bytes + 1 << 30, rlim_max: bytes + 1 << 30)
        setrlimit(__rlimit_resource_t(RLIMIT_DATA.rawValue), &limit)
    }

    private func check(_ failure: Int32) throws {
        guard failure != 0 else { return }
        throw TenonError(
            .sandboxUnavailable,
            "The kernel refused the sandbox: \(String(cString: strerror(failure))). \(Sandbox.optOut)")
    }
}

extension WorkerSetUp {
    init(_ reader: JSONReader) throws {
        try self.init(
            workingDirectory: reader.required("directory").string(), memoryLimit: reader.required("memory").integer(),
            sandbox: reader["sandbox"].map(Plugin.Permissions.init), auditsAccess: reader.flag("audit"))
    }
}
