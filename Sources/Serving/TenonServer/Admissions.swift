import Synchronization

/// Counts the requests that are being read, run or wait, and turns away any past the limit.
final class Admissions: Sendable {
    /// One request's share of the limit, which is given back when this goes.
    final class Place: Sendable {
        private let admissions: Admissions

        fileprivate init(in admissions: Admissions) { self.admissions = admissions }

        deinit { admissions.state.withLock { $0 = ($0.count - 1, .now) } }
    }

    private let limit: Int
    private let state = Mutex<(count: Int, lastExit: ContinuousClock.Instant)>((0, .now))

    init(limit: Int) { self.limit = limit }

    var count: Int { state.withLock { $0.count } }

    /// How long no request has had a place.
    var idleTime: Duration { state.withLock { $0.count > 0 ? .zero : .now - $0.lastExit } }

    func admit() throws -> Place {
        try state.withLock { state in
            guard state.count < limit else {
                throw Rejection(
                    429, "rate_limit_exceeded", "The server already has \(state.count) requests. Try again shortly.")
            }
            state.count += 1
        }
        return Place(in: self)
    }
}
