import CTenonWorker
import Glibc
import TenonJSON
import TenonSupport

/// How a worker confines itself before it loads any of a plugin's code.
struct WorkerSetUp {
    let workingDirectory: String
    /// Nil for a build with a sanitizer, which reserves terabytes.
    let memoryLimit: Int?
    /// All that the worker may reach, or nil for no sandbox.
    let sandbox: Plugin.Permissions?
    var auditsAccess: Bool = false
    /// What the worker becomes, if it is not there to load a plugin.
    var program: Program?

    var json: JSON {
        [
            "directory": .string(workingDirectory), "memory": memoryLimit.map { JSON($0) }, "program": program?.json,
            "sandbox": sandbox?.json,
            "audit": .bool(auditsAccess),
        ]
    }

    /// Confines the calling process, which must have only one thread.
    func apply() throws {
        guard chdir(workingDirectory) == 0 else { throw TenonError(cannot: "enter \(workingDirectory)") }
        if let memoryLimit { limitMemory(to: memoryLimit) }
        guard let sandbox else { return }
        let rules = tenon_file_rules_create()
        try check(-min(rules, 0))
        for (paths, writable) in [(sandbox.read, false), (sandbox.write + ["/dev/null"], true)] {
            // A path that cannot be opened stays forbidden, which is the safe side.
            for path in paths { tenon_file_rules_allow(rules, path, writable) }
        }
        // The filter lets just one program start, so the rules need only let its file and its loader be run.
        for path in program.map({ [$0.path] + $0.installation + ["/lib", "/lib64", "/usr/lib"] }) ?? [] {
            tenon_file_rules_allow_running(rules, path)
        }
        try check(tenon_file_rules_enforce(rules))
        try program?.become(network: sandbox.network, writes: !sandbox.write.isEmpty)
        try check(tenon_system_calls_restrict(sandbox.network, !sandbox.write.isEmpty, auditsAccess))
    }

    /// The host watches the memory in use and can name the cause. This looser limit holds between its checks.
    /// Nobody watches a program, so it gets the limit itself.
    private func limitMemory(to size: Int) {
        let exact = rlim_t(clamping: min(size, .max / 8))
        let bytes = program == nil ? rlim_t(MemoryUse(of: getpid())?.reserved ?? 0) + exact * 4 + 1 << 30 : exact
        var limit = rlimit(rlim_cur: bytes, rlim_max: bytes)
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
            workingDirectory: reader.required("directory").string(), memoryLimit: reader["memory"]?.integer(),
            sandbox: reader["sandbox"].map(Plugin.Permissions.init), auditsAccess: reader.flag("audit"),
            program: reader["program"].map(Program.init))
    }
}
