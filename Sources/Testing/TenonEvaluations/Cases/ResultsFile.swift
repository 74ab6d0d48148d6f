package import FoundationEssentials
import Glibc
import TenonJSON
package import TenonSupport

/// The results of a run, saved a line at a time so that a run which is cut short can go on.
package struct ResultsFile {
    private let file: File
    private let settings: String
    private let sources: String?
    /// The cases that need not run again, by their ids.
    package private(set) var finished: [String: CaseResult] = [:]

    /// Opens or creates the file for one run alone.
    ///
    /// - Parameters:
    ///   - url: The file.
    ///   - cases: The cases of the run.
    ///   - settings: Whatever else decides the results. Results under other settings are refused, never mixed in.
    ///   - sources: A digest of the agents and plugins, which is held to the same rule.
    package init(_ url: URL, cases: [Case], settings: String, sources: String? = nil) throws {
        self.sources = sources
        file = try File(url, flags: O_RDWR | O_CREAT | O_APPEND)
        self.settings = settings
        guard try file.tryLock() else {
            throw TenonError(.fileAccess, "Another run is writing \(url.path). Wait for it, or use another file.")
        }
        try mendLastLine()
        let saved = Dictionary(uniqueKeysWithValues: try Self.read(url).map { ($0.id, $0) })
        for next in cases {
            guard let result = saved[next.id] else { continue }
            guard result.fingerprint == fingerprint(of: next) else {
                throw TenonError(
                    .invalidInput,
                    "\(url.path) holds a result for '\(next.id)' from other options or another version of the case. Delete the file, or use another."
                )
            }
            guard result.sources == nil || result.sources == sources else {
                throw TenonError(
                    .invalidInput,
                    "\(url.path) holds results from before an agent, a skill or a plugin changed. Delete the file, or use another."
                )
            }
            if result.error == nil { finished[next.id] = result }
        }
    }

    /// The last result of each case in a file, in the order of their first.
    package static func read(_ url: URL) throws(TenonError) -> [CaseResult] {
        let results: [CaseResult] = try TextFile(url, limit: sizeLimit).records().map(CaseResult.init)
        var latest = Dictionary(results.map { ($0.id, $0) }) { $1 }
        return results.compactMap { latest.removeValue(forKey: $0.id) }
    }

    package func append(_ result: CaseResult, of source: Case) throws(TenonError) {
        var result = result
        result.fingerprint = fingerprint(of: source)
        result.sources = sources
        try file.write(result.json.text(.spaced) + "\n")
    }

    private static let sizeLimit: Int = 1 << 30

    /// Drops a result that a crash cut short. Anything else stays, since the file may not be ours.
    private func mendLastLine() throws(TenonError) {
        let bytes = try file.readAll(limit: Self.sizeLimit)
        let last: ArraySlice<UInt8> = bytes[(bytes.lastIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? 0)...]
        guard !last.isEmpty, zip(last, #"{"id": ""#.utf8).allSatisfy(==) else { return }
        if let whole = try? JSON(parsing: last) {
            if whole["fingerprint"] != nil { try file.write("\n") }
        } else if ftruncate(file.descriptor, last.startIndex) != 0 {
            throw TenonError(cannot: "write \(file.path)")
        }
    }

    private func fingerprint(of source: Case) -> String {
        String(SHA256.hexDigest(of: (settings + source.text).utf8).prefix(16))
    }
}
