import FoundationEssentials
import TenonSupport

/// What Linux says about the processors that this process may use.
struct Processors {
    /// Where `proc` and `sys` are mounted.
    var root: URL = URL(filePath: "/")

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
        (text(of: "proc/self/cgroup") ?? "").matches(of: /(?m)^\d+:([^:]*):(.*)$/).flatMap { line -> [Int] in
            let isUnified = line.1.isEmpty
            guard isUnified || line.1.split(separator: ",").contains("cpu") else { return [] }
            let steps = line.2.split(separator: "/")
            return (0...steps.count).compactMap { depth in
                let group = steps.prefix(depth).joined(separator: "/")
                let files: [String] =
                    isUnified ? ["\(group)/cpu.max"] : ["quota", "period"].map { "cpu/\(group)/cpu.cfs_\($0)_us" }
                let numbers = files.flatMap { text(of: "sys/fs/cgroup/\($0)")?.split { $0.isWhitespace } ?? [] }
                    .compactMap { Int($0) }
                return numbers.count == 2 && numbers[0] > 0 && numbers[1] > 0 ? numbers[0] / numbers[1] : nil
            }
        }
    }

    private func text(of path: String) -> String? {
        try? TextFile(root.appending(path: path)).text
    }
}
