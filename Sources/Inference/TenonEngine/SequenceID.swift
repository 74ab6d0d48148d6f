/// Names one sequence of the engine that made it.
package struct SequenceID: Hashable, Sendable {
    package let rawValue: Int

    package init(rawValue: Int) {
        self.rawValue = rawValue
    }
}
