import TenonJSON
import TenonSDK
import TenonSchema
import TenonSupport

/// One tool of a command manifest. A value fills one argument, and never becomes an option.
struct CommandTool: Sendable {
    private struct Parameter: Sendable {
        let schema: JSON.Object
        let isRequired: Bool
        /// What a Boolean stands for when it is true.
        let flag: String?
    }

    /// After one of these, programs take no more options.
    private static let endsOfOptions: [String] = ["--", "--end-of-options"]
    private static let types: [String: JSON.Object] = ValueType.builtIn.mapValues(\.schema).merging([
        "integer": ["type": "integer"], "number": ["type": "number"], "boolean": ["type": "boolean"],
        "string[]": ["type": "array", "items": ["type": "string"]],
    ]) { $1 }

    private let program: String
    private var parameters: [(name: String, parameter: Parameter)] = []
    /// The arguments of a group are left out together, when a value in one of them is.
    private let groups: [[String]]
    private let input: String?
    private let directory: String?
    private let environment: [(key: String, value: String)]
    private let successes: [Int]

    init(_ field: JSONReader, of program: String, in root: JSONReader) throws {
        try field.allow(
            keys: "name", "description", "arguments", "parameters", "input", "ok", "examples", "changes_state",
            "only_reads", "permissions")
        self.program = program
        groups = try field.list("arguments").map { try $0.oneOrMore().map { try $0.string() } }
        input = try field["input"]?.string()
        directory = try root["directory"]?.string()
        environment = try root.table("environment").map { ($0, try $1.string()) }
        successes = try [0] + (field["ok"]?.oneOrMore().map { try $0.integer() } ?? [])
        parameters = try field.list("parameters").map { (try $0.required("name").identifier(), try Self.parameter($0)) }

        let used = (groups.joined() + [input, directory].compactMap(\.self) + environment.map(\.value)).flatMap(
            Self.names)
        let lists = parameters.filter { $0.parameter.schema["type"] == "array" }.map(\.name)
        for word in groups.joined() {
            guard let name = Self.names(in: word).first(where: lists.contains), word != "{\(name)}" else { continue }
            throw field.fault("has the list {\(name)} inside an argument. Make it an argument by itself.")
        }
        let known = try parameters.map(\.name) + root.table("config").map(\.key)
        if let name = used.first(where: { !known.contains($0) }) {
            throw field.fault(
                "uses {\(name)}, which is no parameter or setting.\(name.suggestion(from: known)) For a plain brace, write {{."
            )
        }
        if let name = parameters.map(\.name).first(where: { !used.contains($0) }) {
            throw field.fault("never uses its parameter '\(name)'. Write {\(name)} in its arguments.")
        }
    }

    var schema: JSON {
        .object(
            .schema(parameters.map { ($0, $1.schema) }, required: parameters.filter(\.parameter.isRequired).map(\.name))
        )
    }

    /// The parameters of `program.run` for a call.
    func request(for arguments: JSON, settings: JSON) throws -> JSON {
        var values = settings["config"]?.object ?? [:]
        for (name, parameter) in parameters { values[name] = arguments[name] ?? parameter.schema["default"] }
        var words: [String] = []
        for group in groups where group.flatMap(Self.names).allSatisfy({ isGiven(values[$0], named: $0) }) {
            for template in group {
                words += try fill(
                    template, with: values, takesOptions: !words.contains(where: Self.endsOfOptions.contains))
            }
        }
        let variables =
            environment.map { ($0, JSON.string(Self.filling($1, with: values))) }
            + (settings["secrets"]?.object ?? [:]).map { ($0, $1) }
        return [
            "program": .string(program), "arguments": .array(words.map(JSON.string)),
            "environment": .object(JSON.Object(variables)),
            "input": input.map { .string(Self.filling($0, with: values)) },
            "directory": directory.map { .string(Self.filling($0, with: values)) },
        ]
    }

    /// Standard output, or an error made of standard error.
    func completion(for outcome: JSON) -> Completion {
        func text(_ key: String) -> String {
            outcome[key]?.string.map { $0.hasSuffix("\n") ? String($0.dropLast()) : $0 } ?? ""
        }
        let status = outcome["status"]?.int ?? 0
        guard !successes.contains(status) else {
            return Completion(body: text("output").isEmpty ? "(No output.)" : text("output"))
        }
        return .failure(
            [text("errors"), text("output"), "\(program) failed with status \(status)."].first { !$0.isEmpty } ?? "")
    }

    private func flag(of name: String) -> String? { parameters.first { $0.name == name }?.parameter.flag }

    private func isGiven(_ value: JSON?, named name: String) -> Bool {
        value != nil && value != [] && (flag(of: name) == nil || value == true)
    }

    private func fill(_ template: String, with values: JSON.Object, takesOptions: Bool) throws -> [String] {
        let name = Self.names(in: template).first ?? ""
        let isAlone = template == "{\(name)}"
        if isAlone, let flag = flag(of: name) { return [flag] }
        let words =
            (isAlone ? values[name]?.array?.compactMap(\.string) : nil) ?? [Self.filling(template, with: values)]
        guard takesOptions, !template.hasPrefix("-"), words.contains(where: { $0.utf8.first == UInt8(ascii: "-") })
        else { return words }
        throw ToolFailure("\(name) must not start with a dash, which \(program) would take for an option.")
    }

    private static func parameter(_ field: JSONReader) throws -> Parameter {
        let limits = [
            "description", "default", "enum", "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems",
            "maxItems",
        ]
        try field.allow(keys: ["name", "type", "optional", "flag"] + limits)
        let type = try field.required("type").string()
        guard var schema = types[type] else {
            throw field.fault(
                at: "type",
                "must be string, integer, number, boolean or string[].\(type.suggestion(from: types.keys.sorted()))")
        }
        for key in limits { schema[key] = field[key]?.json ?? schema[key] }
        // A default reaches the program without passing the validator.
        if let value = field["default"], let violation = try Schema(.object(schema)).violations(in: value.json).first {
            throw value.fault("\(violation.message). For an argument that may be left out, write \"optional\": true.")
        }
        let flag = try field["flag"]?.string()
        guard flag == nil || schema["type"] == "boolean" else {
            throw field.fault(at: "flag", "is only for a boolean.")
        }
        return Parameter(
            schema: schema, isRequired: try !field.flag("optional") && field["default"] == nil && flag == nil,
            flag: flag)
    }

    private static func names(in template: String) -> [String] {
        template.matches(of: /\{\{|\{([\w\-]+)\}/).compactMap { $0.1.map(String.init) }
    }

    /// One pass, so that a value which looks like a placeholder stays as it is.
    private static func filling(_ template: String, with values: JSON.Object) -> String {
        template.replacing(/\{\{|\{([\w\-]+)\}/) { match in
            match.1.map { name in values[String(name)].map { $0.string ?? $0.int.map(String.init) ?? $0.text() } ?? "" }
                ?? "{"
        }
    }
}
