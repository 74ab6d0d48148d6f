import TenonJSON
import TenonSession

// The Responses API spells a tool, a choice and a format as chat completions do, less one level of nesting.

extension CompletionRequest {
    private static let mostTools: Int = 1024

    mutating func readTools(_ members: RequestMembers) throws {
        try members.read("tools") { try offer($0) }
        try members.read("tool_choice") { try choose($0) }
        try members.read("parallel_tool_calls") { allowsParallelCalls = try $0.bool() }
    }

    static func schema(of format: JSONReader) throws -> GenerationSchema? {
        switch try format.required("type").string() {
        case "text": return nil
        case "json_object": return GenerationSchema(document: ["type": "object"])
        case "json_schema":
            let schema = GenerationSchema(document: try (format["json_schema"] ?? format).required("schema").json)
            try check(schema, at: format)
            return schema
        default: throw format.fault("must have the type text, json_object or json_schema.")
        }
    }

    private mutating func offer(_ list: JSONReader) throws {
        let entries = try list.elements()
        guard entries.count <= Self.mostTools else { throw list.fault("may have at most \(Self.mostTools) tools.") }
        for entry in entries {
            let type = try entry["type"]?.string() ?? "function"
            guard type == "function" else {
                unusedTools.append(type)
                continue
            }
            let tool = try InlineTool(entry)
            try Self.check(tool.parameters, at: entry)
            tools.append(tool)
        }
        try TenonError.refuseDuplicateTools(tools.map { ($0.name, nil) })
    }

    private mutating func choose(_ choice: JSONReader) throws {
        func name(in entry: JSONReader) throws -> String {
            guard entry["type"]?.json ?? "function" == "function" else { throw entry.fault("must name a function.") }
            let name = try (entry["function"] ?? entry).required("name").string()
            guard tools.contains(where: { $0.name == name }) else {
                throw entry.fault("names '\(name)', which is not among the tools.")
            }
            return name
        }
        var word = choice
        if let allowed = choice["allowed_tools"] ?? (choice["type"]?.json == "allowed_tools" ? choice : nil) {
            let names = try allowed.list("tools").map(name)
            tools.removeAll { !names.contains($0.name) }
            word = try allowed.required("mode")
        } else if choice.json.object != nil {
            options.toolCallingMode = .requiring(try name(in: choice))
            return
        }
        switch word.json {
        case "auto": break
        case "none": options.toolCallingMode = .disallowed
        case "required" where !tools.isEmpty: options.toolCallingMode = .required
        default: throw word.fault("must be auto, none or, where there are functions, required.")
        }
    }

    private static func check(_ schema: GenerationSchema, at field: JSONReader) throws {
        do { _ = try schema.compiled() } catch {
            throw field.fault("has a schema that cannot be used. \(error.message)")
        }
    }
}
