import FoundationEssentials
import TenonSupport

/// What Linux says about the processors and the memory that this process may use.
package struct Machine: Sendable {
    package static let current = Machine()

    /// Where `proc` and `sys` are mounted.
    var root: URL = URL(filePath: "/")

    /// The bytes of physical memory, capped by every cgroup limit above this process.
    package var usableMemory: Int {
        let limits = settings(of: "memory", unified: "memory.max", separate: ["memory.limit_in_bytes"]).joined()
        return limits.reduce(Int(clamping: ProcessInfo.processInfo.physicalMemory), min)
    }

    /// The physical cores in the affinity mask, capped by every cgroup quota above this process.
    var usableCores: Int {
        max(1, ([physicalCores ?? ProcessInfo.processInfo.activeProcessorCount] + quotas).min() ?? 1)
    }

    /// Two hardware threads of one core share its vector units, so they count once.
    private var physicalCores: Int? {
        guard let list = text(of: "proc/self/status")?.firstMatch(of: /Cpus_allowed_list:\s*(\S+)/)?.1 else {
            return nil
        }
        let allowed = list.split(separator: ",").flatMap { range -> [Int] in
            let bounds = range.split(separator: "-").compactMap { Int($0) }
            return Array(stride(from: bounds.first ?? 0, through: bounds.last ?? -1, by: 1))
        }
        return Set(allowed.map { text(of: "sys/devices/system/cpu/cpu\($0)/topology/thread_siblings_list") ?? "\($0)" })
            .count
    }

    /// Whole cores, rounded down: a pool that outruns its quota is stopped as a whole.
    private var quotas: [Int] {
        settings(of: "cpu", unified: "cpu.max", separate: ["cpu.cfs_quota_us", "cpu.cfs_period_us"]).compactMap {
            $0.count == 2 && $0[0] > 0 && $0[1] > 0 ? $0[0] / $0[1] : nil
        }
    }

    /// The numbers in a controller's files, for each cgroup above this process. The two hierarchies name them apart.
    private func settings(of controller: String, unified: String, separate: [String]) -> [[Int]] {
        (text(of: "proc/self/cgroup") ?? "").matches(of: /(?m)^\d+:([^:]*):(.*)$/).flatMap { line -> [[Int]] in
            let isUnified = line.1.isEmpty
            guard isUnified || line.1.split(separator: ",").contains(controller[...]) else { return [] }
            let steps = line.2.split(separator: "/")
            return (0...steps.count).map { depth in
                let group = steps.prefix(depth).joined(separator: "/")
                let files = isUnified ? ["\(group)/\(unified)"] : separate.map { "\(controller)/\(group)/\($0)" }
                return files.flatMap { text(of: "sys/fs/cgroup/\($0)")?.split { $0.isWhitespace } ?? [] }
                    .compactMap { Int($0) }
            }
        }
    }

    private func text(of path: String) -> String? {
        try? TextFile(root.appending(path: path)).text
    }
}
