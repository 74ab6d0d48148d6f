package import FoundationEssentials
package import TenonSupport

/// A model file, mapped into memory. Opening one reads and checks its header and touches no weights.
package final class GGUFFile: @unchecked Sendable {
    package struct Tensor {
        package let type: TensorType
        /// Innermost dimension first, so a matrix is `[columns, rows]`.
        package let shape: [Int]
        /// Valid for as long as the file object lives. Empty if the type is unknown.
        package let bytes: UnsafeRawBufferPointer
    }

    package let url: URL
    /// What messages call the file.
    package let name: String
    package let metadata: [String: GGUFValue]
    package let tensors: [String: Tensor]
    private let shards: [MappedFile]

    /// Opens a file or, given the first shard of a split model, all of its shards.
    package init(_ url: URL) throws {
        var shards = [try MappedFile(url)]
        var (metadata, tensors) = try GGUFParser.parse(shards[0].bytes, path: url.path)
        if let count = metadata["split.count"]?.integer, count > 1 {
            guard let first = ShardName(url.lastPathComponent), first.number == 1, first.count == count else {
                throw TenonError(
                    .invalidModel,
                    "\(url.path) is one of \(count) shards. Name the first, which ends in '-00001-of-….gguf'.")
            }
            for name in first.siblings.dropFirst() {
                let sibling = url.deletingLastPathComponent().appending(path: name.description)
                let shard = try MappedFile(sibling)
                shards.append(shard)
                tensors.merge(try GGUFParser.parse(shard.bytes, path: sibling.path).tensors) { first, _ in first }
            }
        }
        self.url = url
        self.metadata = metadata
        self.tensors = tensors
        self.shards = shards
        name = url.path
    }

    /// Describes a file that is not on this machine, by its first bytes. Its tensors have types and shapes, and no bytes.
    ///
    /// Returns `nil` if the header goes on past those bytes. A later shard adds its tensors to those of the `earlier`.
    package init?(start: [UInt8], name: String, after earlier: GGUFFile? = nil) throws {
        let header: (metadata: [String: GGUFValue], tensors: [String: Tensor])
        do {
            header = try start.withUnsafeBytes { try GGUFParser.parse($0, path: name, isWholeFile: false) }
        } catch is GGUFParser.NeedsMore {
            return nil
        }
        self.name = earlier?.name ?? name
        url = URL(filePath: self.name)
        metadata = earlier?.metadata ?? header.metadata
        tensors = header.tensors.merging(earlier?.tensors ?? [:]) { $1 }
        shards = []
    }

    /// The name of its design, such as `llama`.
    package var architecture: String { metadata["general.architecture"]?.string ?? "" }

    /// Changes whenever the model is replaced or written to.
    package var identity: String { shards.map(\.identity).joined(separator: "+") }

    /// The value for `key`, or `nil` if there is none. A value of another type is an error.
    package func optional<Value>(_ key: String, _ type: KeyPath<GGUFValue, Value?>) throws -> Value? {
        guard let stored = metadata[key] else { return nil }
        guard let value = stored[keyPath: type] else { throw invalid("\(key.quoted) has the wrong type") }
        return value
    }

    package func required<Value>(_ key: String, _ type: KeyPath<GGUFValue, Value?>) throws -> Value {
        guard let value = try optional(key, type) else { throw invalid("\(key.quoted) is missing") }
        return value
    }

    package func invalid(_ cause: String) -> TenonError {
        TenonError(invalidModel: name, cause)
    }

    package func unsupported(_ feature: String) -> TenonError {
        TenonError(unsupportedModel: name, feature: feature)
    }
}
