import Foundation
import TenonSupport

/// Lets a plugin that was built with `-fsanitize=address` load, which it does only after the sanitizer's runtime.
enum Sanitizer {
    /// A library's table of imported symbols is near its start.
    private static let searchedLength: Int = 1 << 20

    /// The variables that a worker needs for a library, which are none unless it has the sanitizer.
    static func environment(for library: URL) -> [String: String] {
        guard let head = try? File(reading: library).read(upTo: searchedLength),
            Data(head).range(of: Data("__asan_init\0".utf8)) != nil
        else { return [:] }
        let folders =
            URL(filePath: "/usr/lib").children.filter { $0.lastPathComponent.hasSuffix("-linux-gnu") } + [
                URL(filePath: "/usr/lib64")
            ]
        guard let runtime = folders.flatMap(\.children).last(where: { $0.lastPathComponent.hasPrefix("libasan.so.") })
        else { return [:] }
        // Leak checks and symbols need other processes, which the sandbox forbids. An abort gets Tenon's own backtrace.
        return [
            "LD_PRELOAD": runtime.path,
            "ASAN_OPTIONS":
                "detect_leaks=0:symbolize=0:abort_on_error=1:handle_segv=0:print_legend=0:quarantine_size_mb=16",
        ]
    }
}
