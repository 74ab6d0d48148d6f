import TenonJSON
import TenonSession

/// A tool that a case defines, and that nothing implements.
struct InlineTool: Tool {
    let name: String
    let description: String
    let parameters: GenerationSchema

    init(_ written: JSONReader) throws(TenonError) {
        let definition = written["function"] ?? written
        name = try definition.required("name").string()
        description = try definition["description"]?.string() ?? ""
        let empty: JSON.Object = ["type": "object", "properties": [:]]
        parameters = GenerationSchema(document: .object(try definition["parameters"]?.object() ?? empty))
    }

    func call(arguments: GeneratedContent) throws -> String {
        throw ToolFailure("\(name) is only a definition, and cannot run.")
    }
}
