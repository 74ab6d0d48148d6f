public import TenonSDK

extension LanguageModelSession {
    /// The tokens that requests consumed.
    public struct Usage: Sendable, Equatable {
        /// What the model read.
        public var input: Input
        /// What the model wrote.
        public var output: Output
        /// Further figures from the model.
        public var metadata: [String: GeneratedContent]

        /// Creates a value from its parts.
        public init(input: Input, output: Output, metadata: [String: any ConvertibleToGeneratedContent] = [:]) {
            self.input = input
            self.output = output
            self.metadata = metadata.mapValues(\.generatedContent)
        }

        /// The tokens read and written.
        public var totalTokenCount: Int { input.totalTokenCount + output.totalTokenCount }

        package static var zero: Usage { Usage(input: Input(totalTokenCount: 0), output: Output(totalTokenCount: 0)) }

        /// Adds another request's counts, and the metadata that are counts too.
        package mutating func add(_ other: Usage) {
            input.totalTokenCount += other.input.totalTokenCount
            input.cachedTokenCount += other.input.cachedTokenCount
            output.totalTokenCount += other.output.totalTokenCount
            output.reasoningTokenCount += other.output.reasoningTokenCount
            for (key, value) in other.metadata where !MetadataKey.perRequest.contains(key) {
                guard MetadataKey.counts.contains(key), let count = try? Int(value),
                    let sum = try? metadata[key].map({ try Int($0) })
                else {
                    metadata[key] = value
                    continue
                }
                metadata[key] = (sum + count).generatedContent
            }
        }
    }
}

extension LanguageModelSession.Usage {
    /// The tokens that a model read.
    public struct Input: Sendable, Equatable {
        /// All of them.
        public var totalTokenCount: Int
        /// Those that were not computed again.
        public var cachedTokenCount: Int

        /// Creates a value from its parts.
        public init(totalTokenCount: Int, cachedTokenCount: Int = 0) {
            self.totalTokenCount = totalTokenCount
            self.cachedTokenCount = cachedTokenCount
        }
    }

    /// The tokens that a model wrote.
    public struct Output: Sendable, Equatable {
        /// All of them.
        public var totalTokenCount: Int
        /// Those that were reasoning.
        public var reasoningTokenCount: Int

        /// Creates a value from its parts.
        public init(totalTokenCount: Int, reasoningTokenCount: Int = 0) {
            self.totalTokenCount = totalTokenCount
            self.reasoningTokenCount = reasoningTokenCount
        }
    }
}
