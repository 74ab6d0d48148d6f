package import TenonJSON
package import TenonSupport

/// A call and what its author expects of it, from a manifest or a case file.
package struct Example: Sendable {
    package let tool: String
    package let arguments: JSON
    /// The whole output. A string is compared as text, and anything else as JSON.
    package let output: JSON?
    /// Text that the output must contain.
    package let contains: String?
    /// Text that the error must contain, if the call is meant to fail.
    package let error: String?
    /// Files to put in the scratch folder first, by relative path.
    package let files: [(path: String, text: String)]

    package init(_ reader: JSONReader, tool: String) throws {
        self.tool = tool
        arguments = try reader.object()["arguments"] ?? [:]
        output = reader.json["output"]
        contains = try reader["contains"]?.string()
        error = try reader["error"]?.string()
        files = try Self.files(in: reader)
    }

    package static func files(in reader: JSONReader) throws -> [(path: String, text: String)] {
        try reader.table("files").map { path, text in
            let steps = path.utf8.split(separator: 0x2F, omittingEmptySubsequences: false)
            guard !path.utf8.contains(0), !steps.contains(where: { $0.isEmpty || $0.elementsEqual("..".utf8) }) else {
                throw text.fault("must be a path inside the scratch folder.")
            }
            return (path, try text.string())
        }
    }
}
