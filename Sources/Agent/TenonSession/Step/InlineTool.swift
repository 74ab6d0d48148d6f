import TenonJSON
package import TenonSDK
package import TenonSupport

/// A tool that is only a definition, which whoever asked for the step runs.
package struct InlineTool: Tool {
    package let name: String
    package let description: String
    package let parameters: GenerationSchema

    /// Reads a definition, with or without OpenAI's `function` wrapper.
    package init(_ written: JSONReader) throws(TenonError) {
        let definition = written["function"] ?? written
        name = try definition.required("name").string()
        description = try definition["description"]?.string() ?? ""
        let empty: JSON.Object = ["type": "object", "properties": [:]]
        parameters = GenerationSchema(document: .object(try definition["parameters"]?.object() ?? empty))
    }

    package func call(arguments: GeneratedContent) throws -> String {
        throw ToolFailure("\(name) is only a definition, and cannot run.")
    }
}
