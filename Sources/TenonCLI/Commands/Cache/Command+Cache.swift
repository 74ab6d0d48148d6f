import FoundationEssentials
import TenonHub
import TenonJSON
import TenonLocal
import TenonSupport

extension Command {
    static let cache: [Command] = [showCache, clearCache]

    private static let showCache = Command(
        name: "cache", summary: "Show the stored prefixes: instructions and tool definitions that a model has read.",
        flags: [.json], notes: "Run `tenon cache clear` to delete them. They hold nothing of any conversation."
    ) { arguments in
        let cache = DiskCache(home: Home())
        let entries = cache.entries
        if arguments.has(.json) {
            Console.print(json: [
                "folder": .string(cache.folder.path), "prefixes": JSON(entries.count), "bytes": JSON(entries.size),
                "limit": JSON(cache.limit),
            ])
        } else {
            Console.print("\(entries.summary) in \(cache.folder.path), of at most \(cache.limit.asByteSize).")
        }
        return .done
    }

    private static let clearCache = Command(
        name: "cache clear", summary: "Delete the stored prefixes. They are computed again when needed.", flags: [.json]
    ) { arguments in
        let removed = try DiskCache(home: Home()).clear()
        if arguments.has(.json) {
            Console.print(json: ["prefixes": JSON(removed.count), "bytes": JSON(removed.size)])
        } else {
            Console.print("Deleted \(removed.summary).")
        }
        return .done
    }
}

extension [DiskCache.Entry] {
    fileprivate var size: Int { reduce(0) { $0 + $1.size } }
    fileprivate var summary: String { "\(count) \(count == 1 ? "prefix" : "prefixes") (\(size.asByteSize))" }
}
