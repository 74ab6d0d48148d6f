/// Works out the figures that an evaluation asks for.
public struct MetricsAggregator {
    private let rows: [EvaluationResult.Row]
    private var groupName: String?
    private(set) var aggregates: [EvaluationResult.Aggregate] = []

    init(rows: [EvaluationResult.Row]) { self.rows = rows }

    /// Adds ``Aggregation/mean(of:)``.
    public mutating func computeMean(of metric: Metric) { add(.mean(of: metric), metric, \.mean) }
    /// Adds ``Aggregation/median(of:)``.
    public mutating func computeMedian(of metric: Metric) { add(.median(of: metric), metric, \.median) }
    /// Adds ``Aggregation/mode(of:)``.
    public mutating func computeMode(of metric: Metric) { add(.mode(of: metric), metric, \.mode) }
    /// Adds ``Aggregation/minimum(of:)``.
    public mutating func computeMinimum(of metric: Metric) { add(.minimum(of: metric), metric) { $0.min() } }
    /// Adds ``Aggregation/maximum(of:)``.
    public mutating func computeMaximum(of metric: Metric) { add(.maximum(of: metric), metric) { $0.max() } }
    /// Adds ``Aggregation/variance(of:)``.
    public mutating func computeVariance(of metric: Metric) { add(.variance(of: metric), metric, \.variance) }

    /// Adds ``Aggregation/standardDeviation(of:)``.
    public mutating func computeStandardDeviation(of metric: Metric) {
        add(.standardDeviation(of: metric), metric) { $0.variance.squareRoot() }
    }

    /// Adds a figure of your own. `compute` gets at least one value.
    public mutating func custom(of metric: Metric, label: String, _ compute: ([Double]) -> Double) {
        add(.custom(of: metric, label: label), metric, compute)
    }

    /// Puts the figures that `body` adds under a heading.
    public mutating func group(_ name: String, _ body: (inout MetricsAggregator) -> Void) {
        let outer: String? = groupName
        groupName = name
        body(&self)
        groupName = outer
    }

    private mutating func add(_ aggregation: Aggregation, _ metric: Metric, _ compute: ([Double]) -> Double?) {
        let values = rows.compactMap { $0[metric]?.value }
        let value: Double? = values.isEmpty ? nil : compute(values)
        aggregates.append(
            .init(aggregation: aggregation, group: groupName, value: value?.isFinite == true ? value : nil))
    }
}
