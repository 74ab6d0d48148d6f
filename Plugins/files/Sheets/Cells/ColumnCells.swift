import PluginSQL

/// One column of a grid's data.
struct ColumnCells {
    /// After this many cells, a reading that fits few of them is given up.
    private static let trialCount: Int = 500

    let grid: Grid
    let rows: Range<Int>
    let index: Int

    subscript(row: Int) -> Cell { grid[row, index] }

    func first(where test: (Cell) -> Bool) -> Cell? { rows.first { test(self[$0]) }.map { self[$0] } }

    /// A cell with its place, as in "line 7 has 'n/a'".
    func citation(of row: Int) -> String { "\(grid.place(of: row)) has \(Value.text(self[row].text).literal)" }

    /// Offers each cell that is not empty to `read`, which says whether it could read it.
    func fit(_ read: (_ row: Int, Cell) -> Bool) -> Fit {
        var fit = Fit()
        for row in rows {
            let cell = self[row]
            guard !cell.isEmpty else { continue }
            if read(row, cell) {
                fit.readCount += 1
            } else {
                (fit.missCount, fit.firstMiss) = (fit.missCount + 1, fit.firstMiss ?? row)
                if fit.missCount > Self.trialCount, !fit.isMostly { break }
            }
        }
        return fit
    }

    /// How well one reading fits a column.
    struct Fit {
        fileprivate(set) var readCount: Int = 0
        fileprivate(set) var missCount: Int = 0
        fileprivate(set) var firstMiss: Int?

        var isWhole: Bool { readCount > 0 && missCount == 0 }
        var isMostly: Bool { readCount > 0 && readCount >= missCount }
    }
}
