extension RandomAccessCollection where Index == Int {
    /// Finds by bisection the first element that `isPast`, in a collection where all such elements come last.
    @inlinable package func partitionPoint(where isPast: (Element) -> Bool) -> Int {
        var low = startIndex
        var high = endIndex
        while low < high {
            let middle = low + (high - low) / 2
            if isPast(self[middle]) { high = middle } else { low = middle + 1 }
        }
        return low
    }
}
