import CTenonKernels
import TenonEngine
import TenonGGUF

/// Where keys and values lie in a page of attention state, counted in half floats.
///
/// A page holds a fixed number of tokens for every layer and head. `tenon_head` describes one head's part.
struct PageLayout {
    static let tokens: Int = Int(TENON_PAGE_TOKENS)

    let headSize: Int
    private let valueStride: Int
    private let headsInLayer: Int
    private let headCount: Int

    init(_ architecture: Architecture) {
        headSize = architecture.headSize
        valueStride = headSize.roundedUp(toMultipleOf: Int(TENON_HEAD_ALIGNMENT))
        headsInLayer = architecture.keyValueHeads
        headCount = architecture.layers * headsInLayer
    }

    var bytesPerToken: Int { headCount * (headSize + valueStride) * MemoryLayout<UInt16>.size }
    var count: Int { headCount * headStride }

    var headStride: Int { (headSize + valueStride) * Self.tokens }

    func offset(layer: Int, head: Int) -> Int { (layer * headsInLayer + head) * headStride }

    /// Visits, in order, the stretches of a page that its first `tokens` tokens fill.
    func forEachSpan(ofFirst tokens: Int, _ visit: (_ offset: Int, _ count: Int) -> Void) {
        guard tokens < Self.tokens else { return visit(0, count) }
        for head in stride(from: 0, to: count, by: headStride) {
            for row in 0..<headSize { visit(head + row * Self.tokens, tokens) }
            visit(head + headSize * Self.tokens, tokens * valueStride)
        }
    }
}
