import TenonSupport

extension Collection where Element: Sendable {
    /// Loads all of the elements at once. What several of them lack is thrown as one error, so that one more try will do.
    package func loadingAll<Value: Sendable>(_ load: @escaping @Sendable (Element) async throws -> Value) async throws
        -> [Value]
    {
        let results = try await concurrentMap { element -> Result<Value, TenonError> in
            do {
                return .success(try await load(element))
            } catch let error as TenonError where [.permissionNeeded, .invalidInput].contains(error.code) {
                return .failure(error)
            }
        }
        let failures = results.compactMap { if case .failure(let error) = $0 { error } else { nil } }
        if let first = failures.first { throw TenonError(first.code, failures.map(\.message).joined(separator: "\n")) }
        return try results.map { try $0.get() }
    }
}
