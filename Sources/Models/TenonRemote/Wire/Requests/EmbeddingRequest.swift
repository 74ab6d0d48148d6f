import Foundation
package import TenonJSON
import TenonSupport

/// A client's request for embeddings, and the spelling of its reply.
package struct EmbeddingRequest: Sendable {
    /// What is to be embedded.
    package enum Input: Sendable {
        case texts([String])
        /// Numbers of OpenAI's `cl100k_base` vocabulary, which LangChain sends in place of texts.
        case tokens([[Int32]])
    }

    private static let mostInputs: Int = 2048

    package private(set) var model: String = ""
    package private(set) var input: Input = .texts([])
    private var dimensions: Int?
    private var isBase64: Bool = false

    /// Throws a ``ChatCompletionsLanguageModel/APIError`` that names the member at fault.
    package init(_ body: JSON) throws {
        let members = RequestMembers(body)
        try members.read("model", isRequired: true) { model = try $0.string() }
        try members.read("input", isRequired: true) { input = try Self.input(in: $0) }
        try members.read("dimensions") { dimensions = try $0.integer() }
        try members.read("encoding_format") { field in
            guard ["float", "base64"].contains(field.json) else { throw field.fault("must be float or base64.") }
            isBase64 = field.json == "base64"
        }
        try members.refuseTheRest()
    }

    /// Throws if the client asked for vectors of another size, since a part of one means nothing.
    package func reply(vectors: [[Float]], tokenCount: Int) throws -> JSON {
        if let dimensions, let size = vectors.first?.count, size != dimensions {
            throw ChatCompletionsLanguageModel.APIError(
                message: "The vectors of \(model) have \(size) dimensions. Leave 'dimensions' out.",
                param: "dimensions", code: "unsupported_parameter")
        }
        let entries = vectors.enumerated().map { index, vector -> JSON in
            ["object": "embedding", "index": JSON(index), "embedding": spelling(of: vector)]
        }
        return [
            "object": "list", "data": .array(entries), "model": .string(model),
            "usage": ["prompt_tokens": JSON(tokenCount), "total_tokens": JSON(tokenCount)],
        ]
    }

    private func spelling(of vector: [Float]) -> JSON {
        guard isBase64 else { return .array(vector.map { JSON(Double($0)) }) }
        return .string(vector.map(\.bitPattern.littleEndian).withUnsafeBytes { Data($0).base64EncodedString() })
    }

    private static func input(in field: JSONReader) throws -> Input {
        let entries = field.json.array?.first?.number == nil ? try field.oneOrMore() : [field]
        guard entries.count <= mostInputs else { throw field.fault("may have at most \(mostInputs) entries.") }
        guard entries[0].json.array != nil else { return .texts(try entries.map { try $0.string() }) }
        return .tokens(try entries.map { try $0.elements().map { try $0.integer() } })
    }
}
