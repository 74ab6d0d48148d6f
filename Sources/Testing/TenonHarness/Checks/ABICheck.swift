/// Opens a session and closes it. By now the library has loaded, and its table and manifest were read.
struct ABICheck: Inspection {
    func steps(_ subject: Subject) -> [Step] {
        [
            Step {
                try await Trial.run(subject, under: .init(rights: .cases)) { _ in }
                return Outcome(.passed, "It loads, opens a session and closes it.")
            }
        ]
    }
}
