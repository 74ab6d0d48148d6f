package import FoundationEssentials

/// Where Tenon keeps models, installed plugins and caches: under `TENON_HOME`, or else in the XDG folders.
package struct Home: Hashable, Sendable {
    /// What cannot be recomputed.
    package let data: URL
    /// What can be deleted at any time.
    package let cache: URL

    package var models: URL { data.appending(path: "models") }
    package var plugins: URL { data.appending(path: "plugins") }

    package init(root: URL) {
        data = root
        cache = root.appending(path: "cache")
    }

    package init(environment: [String: String] = ProcessInfo.processInfo.environment) {
        func folder(_ variable: String) -> URL? {
            environment[variable].flatMap { $0.isEmpty ? nil : URL(filePath: $0).absoluteURL }
        }
        if let root = folder("TENON_HOME") {
            self.init(root: root)
        } else {
            // The XDG specification has a relative path ignored.
            func standard(_ variable: String) -> URL? {
                environment[variable]?.hasPrefix("/") == true ? folder(variable) : nil
            }
            let user = folder("HOME") ?? .homeDirectory
            self.init(
                data: (standard("XDG_DATA_HOME") ?? user.appending(path: ".local/share")).appending(path: "tenon"),
                cache: (standard("XDG_CACHE_HOME") ?? user.appending(path: ".cache")).appending(path: "tenon"))
        }
    }

    private init(data: URL, cache: URL) {
        self.data = data
        self.cache = cache
    }
}
