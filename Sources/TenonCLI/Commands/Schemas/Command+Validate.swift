import FoundationEssentials
import TenonJSON
import TenonSchema
import TenonSupport

extension Command {
    private static let ignoreFormats = Flag(
        "ignore-formats", "Take 'format' as a hint, as the specification does by default, rather than check it.")

    static let validate = Command(
        name: "validate", summary: "Check a JSON value against a JSON Schema.",
        operands: [
            Operand("SCHEMA", "A file with the schema, or - for standard input."),
            Operand("INSTANCE", "A file with the value, or - for standard input."),
        ],
        flags: [ignoreFormats, .json], notes: "Example: tenon validate tide.schema.json call.json"
    ) { arguments in
        guard arguments.operands != ["-", "-"] else {
            throw TenonError(.usage, "Only one of SCHEMA and INSTANCE can come from standard input.")
        }
        let (source, instance) = (
            try await TextFile(operand: arguments.operands[0]), try await TextFile(operand: arguments.operands[1])
        )
        let schema = try Schema(source, formats: arguments.has(ignoreFormats) ? .ignored : .asserted)
        let violations = schema.violations(in: try instance.json())
        if arguments.has(.json) {
            let errors: [JSON] = violations.map { ["pointer": .string($0.pointer), "message": .string($0.message)] }
            Console.print(json: ["valid": .bool(violations.isEmpty), "errors": .array(errors)])
        } else if violations.isEmpty {
            Console.print("\(instance.path) is valid.")
        } else {
            Console.print((["\(instance.path) is not valid:"] + violations.map { "  \($0)" }).joined(separator: "\n"))
        }
        return violations.isEmpty ? .done : .failed
    }
}

extension Schema {
    fileprivate init(_ file: TextFile, formats: FormatPolicy) throws(TenonError) {
        let json = try file.json()
        do {
            try self.init(json, formats: formats)
        } catch {
            throw TenonError(error.code, "\(file.path): \(error.message)")
        }
    }
}
