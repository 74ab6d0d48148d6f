import TenonJSON

/// A tool that tells a plugin's manifest more about itself. Any ``Tool`` can be exported without this.
public protocol PluginTool: Tool where Arguments: Generable {
    /// Calls and their expected results, which `tenon test` checks.
    var examples: [ToolExample<Arguments>] { get }

    /// What this tool needs beyond the rest of its plugin. Until that is granted, the model is not offered it.
    var permissions: [PluginPermission] { get }
}

extension PluginTool {
    /// No examples.
    public var examples: [ToolExample<Arguments>] { [] }

    /// Nothing beyond the plugin's own permissions.
    public var permissions: [PluginPermission] { [] }

    fileprivate var encodedExamples: JSON { .array(examples.map(\.json)) }
}

/// A call and what is expected of it.
public struct ToolExample<Arguments: Generable>: Sendable {
    fileprivate let json: JSON

    /// Expects exactly this output. `files` are put in the test's scratch folder first, by relative path.
    public init(_ arguments: Arguments, output: some ConvertibleToGeneratedContent, files: [String: String] = [:]) {
        self.init(arguments, "output", output.generatedContent.json, files)
    }

    /// Expects an output that contains some text.
    public init(_ arguments: Arguments, contains text: String, files: [String: String] = [:]) {
        self.init(arguments, "contains", .string(text), files)
    }

    /// Expects an error that contains some text.
    public init(_ arguments: Arguments, error text: String, files: [String: String] = [:]) {
        self.init(arguments, "error", .string(text), files)
    }

    private init(_ arguments: Arguments, _ key: String, _ expected: JSON, _ files: [String: String]) {
        let contents = JSON.Object(files.sorted { $0.key < $1.key }.map { ($0, JSON.string($1)) })
        json = ["arguments": arguments.generatedContent.json, key: expected, "files": .object(contents)]
    }
}

extension Tool {
    var manifestEntry: JSON {
        let details: (any PluginTool)? = self as? any PluginTool
        return [
            "name": .string(name), "description": .string(description), "parameters": parameters.json,
            "preview": self is any PreviewingTool ? true : nil, "undo": self is any UndoableTool ? true : nil,
            "changes_state": .bool(changesState), "only_reads": onlyReads ? true : nil,
            "hides_schema": .bool(!includesSchemaInInstructions),
            "permissions": details?.permissions.json, "examples": details?.encodedExamples,
        ]
    }
}
