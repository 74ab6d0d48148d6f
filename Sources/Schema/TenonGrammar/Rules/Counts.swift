/// How many characters, items or properties a value may have.
struct Counts: Equatable, Sendable {
    var min: Int = 0
    var max: Int = .max

    var isEmpty: Bool { min > max }

    /// The count after one more. It stops at `threshold` or ``min`` when no later limit depends on it, so that the
    /// states of an endless value repeat.
    func next(after count: Int, threshold: Int = 0) -> Int {
        max == .max ? Swift.min(count + 1, Swift.max(min, threshold)) : count + 1
    }
}
