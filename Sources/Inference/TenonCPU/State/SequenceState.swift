import FoundationEssentials
import TenonSupport

/// The keys and values of one sequence. Copies share their pages until one of them writes.
struct SequenceState {
    private typealias Page = Memory<UInt16>

    private let layout: PageLayout
    private var pages: [Page] = []
    private(set) var length: Int = 0

    init(layout: PageLayout) {
        self.layout = layout
    }

    /// The pages that are full, which is what copies share for good.
    var fullPages: [ObjectIdentifier] { pages.prefix(length / PageLayout.tokens).map(ObjectIdentifier.init) }

    mutating func truncate(to newLength: Int) {
        length = max(0, min(length, newLength))
        pages.removeLast(pages.count - Self.pageCount(for: length))
    }

    /// Makes room for `count` more tokens, in pages that no other sequence sees, and returns all the pages.
    mutating func reserve(_ count: Int) throws -> [UnsafeMutablePointer<UInt16>] {
        truncate(to: length)
        if !length.isMultiple(of: PageLayout.tokens), !isKnownUniquelyReferenced(&pages[pages.count - 1]) {
            let copy = try Page(count: layout.count)
            copy.start.update(from: pages[pages.count - 1].start, count: layout.count)
            pages[pages.count - 1] = copy
        }
        while pages.count < Self.pageCount(for: length + count) { pages.append(try Page(count: layout.count)) }
        return pages.map(\.start)
    }

    /// Counts tokens that were reserved and have now been written.
    mutating func commit(_ count: Int) {
        length += count
    }

    /// The tokens' state and nothing else: what a page holds past ``length`` is left out.
    var exported: Data {
        var data = Data(capacity: length * layout.bytesPerToken)
        forEachSpan { data.append(UnsafeBufferPointer(start: $0, count: $1)) }
        return data
    }

    init(importing bytes: UnsafeRawBufferPointer, layout: PageLayout, contextLength: Int) throws {
        self.init(layout: layout)
        let (count, excess) = bytes.count.quotientAndRemainder(dividingBy: layout.bytesPerToken)
        guard excess == 0, count <= contextLength else {
            throw TenonError(.invalidInput, "The saved state does not fit this model and its context.")
        }
        _ = try reserve(count)
        commit(count)
        guard var source = bytes.baseAddress else { return }
        forEachSpan { start, count in
            UnsafeMutableRawPointer(start).copyMemory(from: source, byteCount: count * MemoryLayout<UInt16>.size)
            source += count * MemoryLayout<UInt16>.size
        }
    }

    private func forEachSpan(_ visit: (_ start: UnsafeMutablePointer<UInt16>, _ count: Int) -> Void) {
        for index in 0..<Self.pageCount(for: length) {
            let start: UnsafeMutablePointer<UInt16> = pages[index].start
            layout.forEachSpan(ofFirst: length - index * PageLayout.tokens) { visit(start + $0, $1) }
        }
    }

    private static func pageCount(for tokens: Int) -> Int { (tokens + PageLayout.tokens - 1) / PageLayout.tokens }
}
