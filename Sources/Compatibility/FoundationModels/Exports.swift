@_exported public import Tenon

extension Transcript {
    /// The entries that pass a test, as the array that code for OS 26 expects. Ask for a `Transcript` to get one.
    public func filter(_ isIncluded: (Entry) throws -> Bool) rethrows -> [Entry] { try entries.filter(isIncluded) }
}
