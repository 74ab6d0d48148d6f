public import FoundationEssentials
import TenonJSON
import TenonSession

/// A source of samples.
public protocol Loader<Sample>: Sendable {
    /// What it loads.
    associatedtype Sample: SampleProtocol

    /// The samples, in the same order each time.
    func samples() async throws -> [Sample]
}

/// Samples that are written in code.
public struct ArrayLoader<Sample: SampleProtocol>: Loader {
    private let all: [Sample]

    /// Creates a loader of these samples.
    public init(samples: [Sample]) { all = samples }

    /// The samples.
    public func samples() -> [Sample] { all }
}

/// Samples from a file that holds a JSON array, or one JSON object on each line.
public struct JSONLoader<Sample: SampleProtocol & Decodable>: Loader {
    private let url: URL

    /// Creates a loader. The file is read when the evaluation runs.
    public init(url: URL) { self.url = url }

    /// Reads the file.
    public func samples() throws -> [Sample] {
        try TextFile(url).records().map { record in
            do {
                return try JSONDecoder().decode(Sample.self, from: Data(record.json.text().utf8))
            } catch {
                throw record.fault("is not a sample: \(error)")
            }
        }
    }
}
