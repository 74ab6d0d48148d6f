public import FoundationEssentials
import TenonJSON
import TenonSupport

/// The scores of one run of an evaluation.
public struct EvaluationResult: Sendable, Equatable, Codable {
    /// What came of one sample.
    public struct Row: Sendable, Equatable, Codable {
        /// Its scores.
        public let metrics: [Metric]
        /// What it threw, in which case it has no scores.
        public let error: String?

        /// Its score on one metric.
        public subscript(metric: Metric) -> Metric? { metrics.first { $0.name == metric.name } }
    }

    struct Aggregate: Sendable, Equatable, Codable {
        let aggregation: Aggregation
        let group: String?
        let value: Double?
    }

    private static let currentVersion: Int = 1

    private var version: Int = currentVersion
    /// The evaluation's name.
    public let name: String
    /// The notes that the run was given.
    public let info: [String: String]
    /// A row for each sample, in order.
    public let rows: [Row]
    private let aggregates: [Aggregate]

    package init() { self.init(name: "", info: [:], rows: [], aggregates: []) }

    init(name: String, info: [String: String], rows: [Row], aggregates: [Aggregate]) {
        self.name = name
        self.info = info
        self.rows = rows
        self.aggregates = aggregates
    }

    /// What the samples that did not run threw.
    public var errors: [String] { rows.compactMap(\.error) }

    /// A figure, or -1 if the evaluation did not compute it or no sample counted.
    public func aggregateValue(_ aggregation: Aggregation) -> Double {
        aggregates.first { $0.aggregation == aggregation }?.value ?? -1
    }

    /// The figures as lines of text, under the headings of their groups.
    public var groupedSummary: String {
        var lines: [String] = ["\(name): \(rows.count) samples, \(errors.count) with errors"]
        var group: String?
        for aggregate in aggregates {
            if let heading = aggregate.group, heading != group { lines.append(heading) }
            group = aggregate.group
            lines.append("\(group == nil ? "" : "  ")\(aggregate.aggregation): \(aggregate.value?.fixed(3) ?? "none")")
        }
        return lines.joined(separator: "\n")
    }

    /// Compares this run with an earlier one of the same samples. A sample passes with a score of 1 or more.
    ///
    /// One that threw has failed, and one that either run ignored is left out.
    public func compared(with baseline: EvaluationResult, on metric: Metric) -> PairedComparison {
        func passed(_ row: Row) -> Bool? { row.error == nil ? row[metric]?.value.map { $0 >= 1 } : false }
        return PairedComparison(
            zip(baseline.rows, rows).compactMap { old, new in
                passed(old).flatMap { old in passed(new).map { (old, $0) } }
            })
    }

    /// The result as JSON.
    public func jsonData() throws -> Data {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
        return try encoder.encode(self)
    }

    /// Writes the result to a file, all at once.
    public func saveJSON(to url: URL) throws { try File.replace(url) { try $0.write(jsonData()) } }

    /// Reads a result that was saved.
    public static func loadJSON(from url: URL) throws -> EvaluationResult {
        let document = JSONReader(try TextFile(url).json(), source: url.path)
        guard try document.required("version").integer() <= currentVersion else {
            throw document.fault("was written by a newer Tenon. Update this one to read it.")
        }
        guard let result = try? JSONDecoder().decode(Self.self, from: Data(document.json.text().utf8)) else {
            throw document.fault("is not a saved evaluation result.")
        }
        return result
    }
}
