/// One figure that sums up a metric over a run.
public struct Aggregation: Hashable, Sendable, Codable, CustomStringConvertible {
    private let label: String
    private let metric: String

    /// The figure's name, such as "mean of Correct".
    public var description: String { "\(label) of \(metric)" }

    /// The mean, which for a metric that passes or fails is the share that passed.
    public static func mean(of metric: Metric) -> Self { custom(of: metric, label: "mean") }
    /// The middle value.
    public static func median(of metric: Metric) -> Self { custom(of: metric, label: "median") }
    /// The most common value, or the least of those that tie.
    public static func mode(of metric: Metric) -> Self { custom(of: metric, label: "mode") }
    /// The least value.
    public static func minimum(of metric: Metric) -> Self { custom(of: metric, label: "minimum") }
    /// The greatest value.
    public static func maximum(of metric: Metric) -> Self { custom(of: metric, label: "maximum") }
    /// The sample variance.
    public static func variance(of metric: Metric) -> Self { custom(of: metric, label: "variance") }
    /// The sample standard deviation.
    public static func standardDeviation(of metric: Metric) -> Self { custom(of: metric, label: "standard deviation") }
    /// A figure from ``MetricsAggregator/custom(of:label:_:)``.
    public static func custom(of metric: Metric, label: String) -> Self { Self(label: label, metric: metric.name) }
}
