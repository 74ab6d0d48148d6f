import Foundation
import TenonSupport

/// A line of a file.
struct Place: Sendable {
    let path: String
    let line: Int

    var folder: URL { URL(filePath: path).deletingLastPathComponent() }

    func fault(_ message: String, code: TenonError.Code = .invalidInput) -> TenonError {
        TenonError(code, "\(path), line \(line): \(message)")
    }

    /// Where a path that is written here leads.
    func resolve(_ path: String) -> URL {
        URL(filePath: path.expandingHome, relativeTo: folder).absoluteURL.standardized
    }
}

extension Place? {
    /// Does something that a line asked for, if one did, and names that line in an error.
    nonisolated(nonsending) func blamed<Value>(for work: nonisolated(nonsending) () async throws -> Value) async throws
        -> Value
    {
        do {
            return try await work()
        } catch let error as TenonError {
            throw self?.fault(error.message, code: error.code) ?? error
        }
    }
}
