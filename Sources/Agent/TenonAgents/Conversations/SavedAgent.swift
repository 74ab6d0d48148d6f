import Foundation
package import TenonJSON
package import TenonSupport

/// The options that gave a conversation its model, tools and grants, and the folder that their paths start from.
///
/// Anyone may have written a conversation's file, so it gives nothing that the user did not type or consent to.
package struct SavedAgent: Sendable {
    /// An option of the command. A switch has no values.
    package typealias Option = (name: String, values: [String])

    package let folder: String
    package let options: [Option]

    package init(options: [Option], in folder: String) {
        self.options = options
        self.folder = folder
    }

    package init(reading agent: JSONReader) throws {
        let flags = try agent.required("flags")
        self.init(
            options: try flags.object().keys.map { ($0, try flags.strings($0)) },
            in: try agent.required("folder").string())
    }

    package var json: JSON? {
        let flags = JSON.Object(options.map { ($0.name, .array($0.values.map(JSON.string))) })
        return options.isEmpty ? nil : ["folder": .string(folder), "flags": .object(flags)]
    }

    /// Each option as it would be typed.
    package var spellings: [String] {
        options.flatMap { name, values in values.isEmpty ? ["--\(name)"] : values.map { "--\(name) \($0.shellQuoted)" }
        }
    }

    /// Each option as the end of "The conversation asks to …".
    package var demands: [String] { spellings.map { "use \($0), in \(folder)" } }
}
