import CTenonKernels
import Glibc
import TenonEngine
import TenonGGUF

/// The attention step of a forward pass, from the projected rows to the sequences' state and back.
final class Attention {
    /// After ``attend(_:rows:layer:)``, these hold the results.
    let queries: Rows<Float>
    let keys: Rows<Float>
    let values: Rows<Float>

    private let architecture: Architecture
    private let frequencies: [Double]
    private let layout: PageLayout
    private let kernels: Kernels
    private let pool: ThreadPool
    /// For each token, the cosines and sines of its position.
    private let turns: Rows<Float>
    /// For each thread.
    private var scores: Rows<Float>

    /// How many query heads share each key-value head.
    private var group: Int { architecture.heads / architecture.keyValueHeads }

    init(weights: Weights, kernels: Kernels, pool: ThreadPool) throws {
        architecture = weights.architecture
        frequencies = weights.ropeFrequencies
        layout = PageLayout(architecture)
        self.kernels = kernels
        self.pool = pool
        queries = try Rows(Multiplier.capacity, width: architecture.heads * architecture.headSize)
        keys = try Rows(Multiplier.capacity, width: architecture.keyValueHeads * architecture.headSize)
        values = try Rows(Multiplier.capacity, width: keys.width)
        turns = try Rows(Multiplier.capacity, width: architecture.headSize)
        scores = try Rows(pool.count, width: 0)
    }

    /// Does what all layers of a pass have in common.
    func prepare(_ segments: [Segment]) throws {
        let needed: Int = (segments.map(\.pages.count).max() ?? 0) * PageLayout.tokens * Int(TENON_ATTENTION_SCRATCH)
        if scores.width < needed { scores = try Rows(pool.count, width: 2 * needed) }
        let gain = architecture.rope.gain
        for segment in segments {
            for row in segment.rows {
                for (pair, frequency) in frequencies.enumerated() {
                    let angle = Double(segment.position(ofRow: row)) * frequency
                    turns[row][pair] = Float(gain * cos(angle))
                    turns[row][frequencies.count + pair] = Float(gain * sin(angle))
                }
            }
        }
    }

    /// Finishes the queries, keys and values, and adds the last two to each sequence.
    func store(_ segments: [Segment], weights: Weights.Layer, layer: Int) {
        let size = architecture.headSize
        let group = group
        let hasRope = architecture.family.hasRope(inLayer: layer)
        pool.run(architecture.keyValueHeads) { heads, _ in
            for index in heads {
                for segment in segments {
                    withHead(index, of: segment, layer: layer) { head in
                        for row in segment.rows {
                            let turns = hasRope ? turns[row] : nil
                            for query in index * group..<(index + 1) * group {
                                finish(query, of: queries[row], with: weights.query, turns: turns)
                            }
                            finish(index, of: keys[row], with: weights.key, turns: turns)
                            finish(index, of: values[row], with: weights.value, turns: nil)
                            let position = segment.position(ofRow: row)
                            kernels.store(head, position, keys[row] + index * size, values[row] + index * size)
                        }
                    }
                }
            }
        }
    }

    /// Replaces the queries in some `rows` of each segment with what they attend to.
    func attend(_ segments: [Segment], rows: (Segment) -> Range<Int>, layer: Int) {
        let size = architecture.headSize
        let group = group
        let step = Int(TENON_ATTENTION_SCRATCH)
        let tiles: [(segment: Int, rows: Range<Int>)] = segments.indices.flatMap { index in
            let all = rows(segments[index])
            return stride(from: all.lowerBound, to: all.upperBound, by: step).map { (index, all[$0...].prefix(step)) }
        }
        // A thread stays with one head for many tiles, so that head's state stays in its cache.
        pool.run(architecture.keyValueHeads * tiles.count) { [scores] items, worker in
            for item in items {
                let index = item / tiles.count
                let tile = tiles[item % tiles.count]
                let position = segments[tile.segment].position(ofRow: tile.rows.lowerBound)
                withHead(index, of: segments[tile.segment], layer: layer) { head in
                    let task = tenon_attention(
                        head: head, queries: queries[tile.rows.lowerBound] + index * group * size, query_count: group,
                        token_stride: queries.width, first_position: position, token_count: tile.rows.count,
                        is_bidirectional: false)
                    kernels.attend(task, scores[worker])
                }
            }
        }
    }

    /// Applies the bias, the norm and the rotation to one head of a row.
    private func finish(
        _ index: Int, of row: UnsafeMutablePointer<Float>, with projection: Weights.Projection,
        turns: UnsafePointer<Float>?
    ) {
        let size = architecture.headSize
        let head: UnsafeMutablePointer<Float> = row + index * size
        if let bias = projection.bias { kernels.add(head, bias + index * size, size) }
        if let norm = projection.norm { kernels.normalize(head, norm, size, architecture.epsilon, head) }
        if let turns { kernels.rotate(head, size, turns, architecture.family.ropeLayout == .halves) }
    }

    private func withHead(_ index: Int, of segment: Segment, layer: Int, _ body: (tenon_head) -> Void) {
        segment.pages.withUnsafeBufferPointer { pages in
            guard let first = pages.baseAddress else { return }
            body(tenon_head(pages: first, offset: layout.offset(layer: layer, head: index), size: layout.headSize))
        }
    }
}
