/// Each of these needs at least one value.
extension [Double] {
    var mean: Double { reduce(0, +) / Double(count) }

    package var median: Double {
        let ordered = sorted()
        return (ordered[(count - 1) / 2] + ordered[count / 2]) / 2
    }

    var mode: Double? {
        Dictionary(grouping: self, by: \.self).max { ($0.value.count, $1.key) < ($1.value.count, $0.key) }?.key
    }

    var variance: Double {
        let mean = mean
        return count < 2 ? 0 : map { ($0 - mean) * ($0 - mean) }.reduce(0, +) / Double(count - 1)
    }
}
