import CTenonKernels
import Foundation
import Synchronization

/// Shares loops among threads. One thread calls it, and takes part.
///
/// A loop never waits for a helper to arrive, only for items that a helper has taken, so a busy machine slows it gently.
final class ThreadPool {
    /// Does some items. `worker`, below ``count``, names the thread, for its scratch space.
    typealias Body = (_ items: Range<Int>, _ worker: Int) -> Void

    let count: Int
    private let board: Board

    init(count: Int) {
        self.count = count
        board = Board(threads: count)
        for worker in 1..<count {
            let thread = Thread { [board] in board.help(as: worker) }
            thread.name = "tenon.compute"
            thread.start()
        }
    }

    deinit {
        board.isClosed.store(true, ordering: .releasing)
        for _ in 1..<count { board.wakeUp.signal() }
    }

    func run(_ items: Int, _ body: Body) {
        guard items > 1, count > 1 else { return body(0..<items, 0) }
        withoutActuallyEscaping(body) { board.post(items, $0) }
    }
}

/// What the threads share. `job` changes only while no item is open, and is read only by a thread that holds one.
private final class Board: @unchecked Sendable {
    /// Longer than the gap between two loops of a forward pass, and far shorter than a person or a tool takes.
    private static let patience: Duration = .microseconds(200)

    let isClosed = Atomic<Bool>(false)
    let wakeUp = DispatchSemaphore(value: 0)
    private let threads: Int
    private let untaken = Atomic<Int>(0)
    private let unfinished = Atomic<Int>(0)
    private let sleepers = Atomic<Int>(0)
    @exclusivity(unchecked) private var job: (items: Int, body: ThreadPool.Body)?

    init(threads: Int) { self.threads = threads }

    func post(_ items: Int, _ body: @escaping ThreadPool.Body) {
        job = (items, body)
        unfinished.store(items, ordering: .relaxed)
        untaken.store(items, ordering: .releasing)
        // A helper that is falling asleep just now misses this loop, and is woken for the next.
        for _ in 0..<sleepers.exchange(0, ordering: .relaxed) { wakeUp.signal() }
        work(as: 0)
        while !spin(until: { unfinished.load(ordering: .acquiring) == 0 }) { sched_yield() }
        job = nil
    }

    func help(as worker: Int) {
        while !isClosed.load(ordering: .acquiring) {
            if spin(until: { untaken.load(ordering: .relaxed) > 0 }) {
                work(as: worker)
            } else {
                sleepers.add(1, ordering: .relaxed)
                wakeUp.wait()
            }
        }
    }

    /// Takes long stretches first, which stream well from memory, and short ones last, so that all threads end together.
    private func work(as worker: Int) {
        while case let left = untaken.load(ordering: .relaxed), left > 0 {
            let share: Int = (left + 2 * threads - 1) / (2 * threads)
            guard untaken.compareExchange(expected: left, desired: left - share, ordering: .acquiring).exchanged
            else { continue }
            perform(share, outOf: left, as: worker)
            unfinished.subtract(share, ordering: .releasing)
        }
    }

    /// Not inlined, so that its hold on the body ends before the items count as finished.
    @inline(never)
    private func perform(_ share: Int, outOf left: Int, as worker: Int) {
        guard let (items, body) = job else { return }
        body(items - left..<items - left + share, worker)
    }

    private func spin(until isDone: () -> Bool) -> Bool {
        var deadline: SuspendingClock.Instant?
        while true {
            for _ in 0..<128 {
                if isDone() { return true }
                tenon_spin_hint()
            }
            if let deadline, .now > deadline { return false }
            deadline = deadline ?? .now + Self.patience
        }
    }
}
