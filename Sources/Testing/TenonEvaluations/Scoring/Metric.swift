/// A named measure and, once an evaluator has judged it, its value for one sample.
public struct Metric: Sendable, Equatable, Codable {
    /// What identifies the metric.
    public let name: String
    /// The score, where a pass is 1 and a failure 0. It is `nil` if the sample does not count.
    public private(set) var value: Double?
    /// Why the sample got this value.
    public private(set) var rationale: String?

    /// Declares a metric.
    public init(_ name: String) { self.name = name }

    /// The metric, passed.
    public func passing(rationale: String? = nil) -> Metric { scoring(1, rationale: rationale) }

    /// The metric, failed.
    public func failing(rationale: String? = nil) -> Metric { scoring(0, rationale: rationale) }

    /// The metric, left out of the aggregates for this sample.
    public func ignore(rationale: String? = nil) -> Metric { scoring(.nan, rationale: rationale) }

    /// The metric with a score. One that is not finite does not count.
    public func scoring(_ value: Double, rationale: String? = nil) -> Metric {
        var metric = self
        metric.value = value.isFinite ? value : nil
        metric.rationale = rationale
        return metric
    }
}
