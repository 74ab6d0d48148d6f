/// Gives as many expectations as it can a call each.
///
/// Taking the first call that fits is not enough, since a lenient expectation may take the only call that a strict
/// one could use. So expectations give way to each other, along augmenting paths.
struct Pairing {
    /// For each call, whether it fits one expectation.
    typealias Fits = [Bool]

    /// Bounds the search over where each step ends, which only contrived expectations come near.
    private static let maximumAttempts: Int = 10_000

    /// For each call, the number of the expectation that it meets. Those of the steps come first.
    private(set) var owners: [Int?]

    /// - Parameters:
    ///   - steps: Groups of expectations. The calls of each must all come after those of the one before.
    ///   - loose: Expectations that any call may meet.
    ///   - callCount: How many calls were made.
    init(steps: [[Fits]], loose: [Fits], callCount: Int) {
        owners = Array(repeating: nil, count: callCount)
        var attempts = 0
        search(steps[...], from: 0, placed: [], loose: loose, allowsGaps: false, attempts: &attempts)
        attempts = 0
        search(steps[...], from: 0, placed: [], loose: loose, allowsGaps: true, attempts: &attempts)
    }

    /// Confines each step in turn to a stretch of the calls, and keeps the best pairing that results.
    private mutating func search(
        _ steps: ArraySlice<[Fits]>, from start: Int, placed: [Fits], loose: [Fits], allowsGaps: Bool,
        attempts: inout Int
    ) {
        guard let step = steps.first else {
            let candidate = Self.pair(placed + loose, callCount: owners.count)
            if Self.size(candidate) > Self.size(owners) { owners = candidate }
            return
        }
        let total = placed.count + steps.joined().count + loose.count
        for end in start...owners.count where Self.size(owners) < total && attempts < Self.maximumAttempts {
            guard end == start || step.contains(where: { $0[end - 1] }) else { continue }
            attempts += 1
            let confined = step.map { fits in fits.indices.map { fits[$0] && (start..<end).contains($0) } }
            guard allowsGaps || Self.size(Self.pair(confined, callCount: owners.count)) == step.count else { continue }
            search(
                steps.dropFirst(), from: end, placed: placed + confined, loose: loose, allowsGaps: allowsGaps,
                attempts: &attempts)
        }
    }

    private static func size(_ owners: [Int?]) -> Int { owners.count { $0 != nil } }

    private static func pair(_ expectations: [Fits], callCount: Int) -> [Int?] {
        var owners: [Int?] = Array(repeating: nil, count: callCount)
        func place(_ expectation: Int, tried: inout Set<Int>) -> Bool {
            for call in owners.indices where expectations[expectation][call] && tried.insert(call).inserted {
                if let owner = owners[call], !place(owner, tried: &tried) { continue }
                owners[call] = expectation
                return true
            }
            return false
        }
        for expectation in expectations.indices {
            var tried: Set<Int> = []
            _ = place(expectation, tried: &tried)
        }
        return owners
    }
}
