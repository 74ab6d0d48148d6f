import TenonEngine

/// The tokens that one sequence has in a forward pass.
struct Segment {
    let tokens: [Token]
    /// The batch's row for the first token.
    let firstRow: Int
    /// How many tokens the sequence held before.
    let firstPosition: Int
    /// How many of the last tokens need an output.
    let outputCount: Int
    /// The sequence's pages, which already have room for these tokens.
    let pages: [UnsafeMutablePointer<UInt16>]

    var rows: Range<Int> { firstRow..<firstRow + tokens.count }
    var outputRows: Range<Int> { rows.suffix(outputCount) }

    func position(ofRow row: Int) -> Int { firstPosition + row - firstRow }
}
