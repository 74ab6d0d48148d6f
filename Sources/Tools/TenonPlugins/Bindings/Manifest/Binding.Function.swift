import TenonJSON
import TenonSupport

extension Binding {
    /// A C function's signature, and what its parameters and result mean.
    struct Function: Sendable {
        let symbol: String
        private(set) var parameters: [Parameter]
        let result: Result

        /// The schema of the arguments that a model gives.
        var schema: JSON {
            var properties: [(String, JSON.Object)] = []
            var required: [String] = []
            for parameter in parameters {
                guard case .argument(let fallback) = parameter.source else { continue }
                properties.append((parameter.name, parameter.schema))
                if fallback == nil { required.append(parameter.name) }
            }
            return .object(.schema(properties, required: required))
        }

        var usesContext: Bool { parameters.contains { if case .context = $0.form { true } else { false } } }

        var yieldsContext: Bool {
            result.isContext || parameters.contains { if case .context = $0.form { $0.isOutput } else { false } }
        }

        init(_ field: JSONReader, symbol: String, types: [String: ValueType]) throws {
            let fields = try field.list("parameters")
            guard fields.count <= 127 else { throw field.fault(at: "parameters", "has more than C's 127 parameters.") }
            self.symbol = symbol
            parameters = try fields.map { try Parameter($0, types: types) }
            result = try Result(field.required("returns"), types: types)
            for (index, (parameter, entry)) in zip(parameters, fields).enumerated() {
                if parameters[..<index].contains(where: { $0.name == parameter.name }) {
                    throw entry.fault(at: "name", "is used twice.")
                }
                if let length = entry["length_of"] { try pair(bufferNamedBy: length, with: parameter.valueType) }
                try requireLength(of: parameter, at: entry)
            }
            if let length = field["returns"]?["length_of"] { try pair(bufferNamedBy: length, with: result.type) }
        }

        private mutating func pair(bufferNamedBy field: JSONReader, with length: ValueType?) throws {
            let buffer = try field.string()
            guard case .integer(let type) = length else { throw field.fault("is only for an integer.") }
            guard let index = parameters.firstIndex(where: { $0.name == buffer && $0.content != nil }) else {
                let buffers: [String] = parameters.filter { $0.content != nil }.map(\.name)
                throw field.fault("must name a string, bytes or array parameter.\(buffer.suggestion(from: buffers))")
            }
            guard parameters[index].count ?? 0 <= type.range.upperBound else {
                throw field.fault("names a buffer whose length does not fit in \(type.name).")
            }
            parameters[index].limitCount(to: type.range.upperBound)
        }

        /// Text ends with a zero, but the function has no other way to tell where any other buffer ends.
        private func requireLength(of parameter: Parameter, at field: JSONReader) throws {
            guard let content = parameter.content, parameter.count == nil else { return }
            if case .text = content { return }
            guard !parameters.contains(where: { $0.source == .length(of: parameter.name) }) else { return }
            throw field.fault(
                "has no length. Give it a count, or add \"length_of\": \"\(parameter.name)\" to the parameter for it.")
        }
    }

    /// What a function returns.
    struct Result: Sendable {
        /// Nil for `void` and for a context.
        let type: ValueType?
        let isContext: Bool
        /// The function that frees a returned string.
        let free: String?
        /// The output buffer whose used length this is.
        let lengthOf: String?
        let status: Status?

        /// Whether the value is part of the tool's output, and not only a status or a length.
        var isShown: Bool { type != nil && lengthOf == nil && status?.successes == nil }

        init(_ field: JSONReader, types: [String: ValueType]) throws {
            let isDetailed = field.json.object != nil
            if isDetailed { try field.allow(keys: "type", "free", "length_of", "ok", "errors", "message") }
            let typeField: JSONReader = try isDetailed ? field.required("type") : field
            let name = try typeField.string()
            isContext = name == "context"
            type = isContext || name == "void" ? nil : try ValueType(named: name, at: typeField, known: types)
            free = try field["free"]?.string()
            if free != nil, name != "string" { throw field.fault(at: "free", "is only for a string.") }
            lengthOf = try field["length_of"]?.string()
            let isStatus = ["ok", "errors", "message"].contains { field[$0] != nil }
            status = isStatus ? try Status(field, type: type) : nil
        }
    }

    /// How to tell failure from a returned code, and how to word it.
    struct Status: Sendable {
        /// The value of `message` that reads the cause from `errno`.
        static let errno: String = "errno"

        /// Nil if every code from zero up is a success.
        let successes: Set<Int128>?
        let errors: [Int128: String]
        /// A function that turns a code into text, or ``errno``.
        let message: String?

        func isSuccess(_ code: Int128) -> Bool { successes?.contains(code) ?? (code >= 0) }

        init(_ field: JSONReader, type: ValueType?) throws {
            func code(_ json: JSON, at field: JSONReader) throws -> Int128 {
                if case .bool = type, let flag = json.bool { return flag ? 1 : 0 }
                if case .enumeration(let cases, _) = type, let match = cases.first(where: { $0.name == json.string }) {
                    return match.value
                }
                if let value = type?.integerType?.value(of: json) { return value }
                throw field.fault("must be a value of the result's type, which must be an integer, enum or bool.")
            }
            let ok = try field.required("ok")
            if ok.json == "nonnegative", type?.integerType?.isSigned == true {
                successes = nil
            } else {
                successes = Set(try (ok.json.array == nil ? [ok] : ok.elements()).map { try code($0.json, at: $0) })
            }
            errors = try field.table("errors").reduce(into: [:]) { errors, entry in
                let key: JSON = (try? JSON(parsing: entry.key)) ?? .string(entry.key)
                errors[try code(key, at: entry.value)] = try entry.value.string()
            }
            message = try field["message"]?.string()
        }
    }
}
