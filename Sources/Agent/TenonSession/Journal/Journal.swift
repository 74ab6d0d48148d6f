/// Where a session records its turns as they happen, so that one can go on in another process.
///
/// ``FileJournal`` keeps them in a file. Conform a type of your own to keep them in a database.
public protocol Journal: Sendable {
    /// Stores a record for good before it returns. If it throws, the turn stops and no further call starts.
    ///
    /// Calls that run together may append together, in any order.
    func append(_ record: JournalRecord) async throws

    /// Every record, oldest first.
    func records() async throws -> [JournalRecord]
}
