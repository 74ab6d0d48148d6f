import TenonJSON
import TenonPlugins

/// Turns C declarations into the entries of a binding manifest, without guessing what a pointer means.
struct SignatureTranslator {
    /// Why a function cannot be bound.
    struct Obstacle: Error {
        let reason: String

        init(_ reason: String) { self.reason = reason }
    }

    private typealias CType = CDeclarations.CType

    private static let outputCapacity: Int = 4096

    let declarations: CDeclarations
    let annotations: [HeaderBinder.Annotation]
    /// The structs and enums that the translated functions use.
    private(set) var types: JSON.Object = [:]
    /// The struct whose pointer is the context, if the library has one.
    var handle: String?
    /// Values for parameters that no model gives, by `FUNCTION.PARAMETER`.
    var values: [String: JSON] = [:]

    init(declarations: CDeclarations, annotations: [HeaderBinder.Annotation]) {
        self.declarations = declarations
        self.annotations = annotations
    }

    mutating func tool(for function: CDeclarations.Function) throws(Obstacle) -> JSON {
        if function.node["variadic"] != nil { throw Obstacle("it takes a variable number of arguments") }
        if function.node.spelling.hasSuffix("()") { throw Obstacle("its parameters are not declared") }
        let names = Self.parameterNames(of: function)
        let notes: [HeaderBinder.Annotation] = annotations.filter { $0.applies(to: function.name, parameters: names) }
        var draft = self
        var parameters: [JSON] = []
        let kinds = declarations.parameters(of: function)
        let integers = zip(names, kinds).compactMap { name, type in
            if case .scalar(let scalar) = type, scalar.contains("int") { name } else { nil }
        }
        for (name, (node, type)) in zip(names, zip(function.parameters, kinds)) {
            var entry: JSON.Object = ["name": .string(name)]
            for (key, value) in try draft.describe(
                type, named: name, lengths: integers.filter(names.drop { $0 != name }.contains), of: function.name,
                notes: notes)
            {
                entry[key] = value
            }
            entry["value"] = values["\(function.name).\(name)"]
            parameters.append(.object(entry.described(function.comment(on: node.declaredName))))
        }
        let result = declarations.result(of: function)
        let returns: String = if case .void = result { "void" } else { try draft.name(of: result, for: "its result") }
        self = draft
        return [
            "name": .string(function.name), "symbol": function.symbol == function.name ? nil : .string(function.symbol),
            "description": .string(function.comment() ?? "The C function \(function.name)."),
            "parameters": .array(parameters), "returns": .string(returns),
        ]
    }

    /// A function that opens or prepares the context. What ``values`` leaves unsaid is zero or NULL.
    mutating func step(for function: CDeclarations.Function) throws(Obstacle) -> JSON {
        var parameters: [JSON] = []
        for (name, type) in zip(Self.parameterNames(of: function), declarations.parameters(of: function)) {
            let given = values["\(function.name).\(name)"]
            let entry: JSON
            switch type {
            case _ where type.handleName == handle: entry = ["name": .string(name), "type": "context"]
            case .pointer(let inner, _) where inner.handleName == handle:
                entry = ["name": .string(name), "type": "context", "direction": "out"]
            case .pointer where given == nil: entry = ["name": .string(name), "type": "pointer", "value": JSON.null]
            default:
                entry = [
                    "name": .string(name), "type": .string(try self.name(of: type, for: name)), "value": given ?? 0,
                ]
            }
            parameters.append(entry)
        }
        let returns: JSON =
            switch declarations.result(of: function) {
            case let result where result.handleName == handle: "context"
            case .scalar("int32"): ["type": "int32", "ok": 0]
            default: "void"
            }
        return ["symbol": .string(function.symbol), "parameters": .array(parameters), "returns": returns]
    }

    /// The declared names without the underscores that system headers put first.
    static func parameterNames(of function: CDeclarations.Function) -> [String] {
        function.parameters.enumerated().reduce(into: []) { names, parameter in
            let name = String(parameter.element.declaredName.drop { $0 == "_" })
            names.append(name.isEmpty || names.contains(name) ? "argument\(parameter.offset + 1)" : name)
        }
    }

    private mutating func describe(
        _ type: CType, named name: String, lengths: [String], of function: String, notes: [HeaderBinder.Annotation]
    ) throws(Obstacle) -> JSON.Object {
        let measured: JSON? = notes.first { $0.length == name }.map { .string($0.parameter) }
        let note: HeaderBinder.Annotation? = notes.first { $0.parameter == name }
        if let name = type.handleName, name == handle { return ["type": "context"] }
        if case .array(let element, let count, let isConstant) = type {
            let isOutput = note != nil
            guard isOutput || isConstant else {
                throw Obstacle(
                    "\(name) is an array of \(count); pass --out \(function).\(name) if the function fills it")
            }
            let kind: String =
                switch element {
                case .scalar("uint8"): "bytes"
                case .character: isOutput ? "string" : "bytes"
                default: try self.name(of: element, for: "an element of \(name)") + "[]"
                }
            return isOutput
                ? ["type": .string(kind), "direction": "out", "capacity": JSON(count)]
                : ["type": .string(kind), "count": JSON(count)]
        }
        guard case .pointer(let pointee, let isConstant) = type else {
            if note != nil { throw Obstacle("\(name) is annotated as a pointer, but is none") }
            var entry: JSON.Object = ["type": .string(try self.name(of: type, for: name))]
            entry["length_of"] = measured
            return entry
        }
        if let measured {
            return [
                "type": .string(try self.name(of: pointee, for: name)), "direction": "inout", "length_of": measured,
            ]
        }
        if note?.length != nil { return try buffer(of: pointee, isOutput: !isConstant, named: name) }
        switch pointee {
        case .character where isConstant: return ["type": "string"]
        case .character where note != nil: return try buffer(of: pointee, isOutput: true, named: name)
        case .pointer(.character, _) where note != nil: return ["type": "string", "direction": "out"]
        case .tagged(_, nil): throw Obstacle("\(name) is an opaque pointer; describe it as the manifest's context")
        case .tagged where isConstant:
            return ["type": .string(try self.name(of: pointee, for: name)), "direction": "in"]
        case _ where note != nil: return ["type": .string(try self.name(of: pointee, for: name)), "direction": "out"]
        case .tagged: _ = try self.name(of: pointee, for: name)
        default: break
        }
        let ways =
            lengths.prefix(1).map { "--pair \(function).\(name)=\($0) if that is its length" }
            + (isConstant ? [] : ["--out \(function).\(name) if it receives one value"])
        throw Obstacle(
            ways.isEmpty
                ? "\(name) is a pointer with no length"
                : "\(name) is a pointer; pass " + ways.joined(separator: ", or "))
    }

    private mutating func buffer(of element: CType, isOutput: Bool, named name: String) throws(Obstacle) -> JSON.Object
    {
        let type: String =
            switch element {
            case .character: "string"
            case .void, .scalar("uint8"): isOutput ? "bytes" : "string"
            default: try self.name(of: element, for: "an element of \(name)") + "[]"
            }
        guard isOutput else { return ["type": .string(type)] }
        return ["type": .string(type), "direction": "out", "capacity": JSON(Self.outputCapacity)]
    }

    /// The manifest's name for a type that is passed by value.
    private mutating func name(of type: CType, for subject: String, isMember: Bool = false) throws(Obstacle) -> String {
        switch type {
        case .scalar(let name): return name
        case .character: return IntegerType(size: 1, isSigned: CChar.isSigned).name
        case .pointer(.character, _): return "string"
        case .pointer, .array: throw Obstacle("\(subject) is a pointer to something other than text")
        case .void, .tagged(_, nil): throw Obstacle("\(subject) has a type that the header does not define")
        case .unsupported(let what): throw Obstacle("\(subject) is \(what)")
        case .tagged(let name, let definition?):
            let attributes: [String] = ["PackedAttr", "AlignedAttr", "MaxFieldAlignmentAttr"]
            let parts: [JSON] = [definition] + definition.children(of: "FieldDecl")
            if parts.contains(where: { part in attributes.contains { !part.children(of: $0).isEmpty } }) {
                throw Obstacle("\(subject) has a packed or specially aligned type")
            }
            if isMember, definition["tagUsed"] != nil { throw Obstacle("\(subject) is a struct inside a struct") }
            let key = Binding.isBuiltIn(type: name) ? "c_\(name)" : name
            types[key] =
                try definition["tagUsed"] == nil ? enumeration(definition) : structure(definition, for: subject)
            return key
        }
    }

    private func enumeration(_ definition: JSON) -> JSON {
        var cases: [(name: String, value: Int128)] = []
        for constant in definition.children(of: "EnumConstantDecl") {
            let holders: [JSON] = [constant] + constant.children(of: "ImplicitCastExpr")
            let written: String? = holders.flatMap { $0.children(of: "ConstantExpr") }.first?["value"]?.string
            cases.append((constant.declaredName, written.flatMap { Int128($0) } ?? (cases.last?.value ?? -1) + 1))
        }
        var base: String? = IntegerType.all.filter { $0.size >= 4 }.sorted { $0.size < $1.size }
            .first { type in cases.allSatisfy { type.range.contains($0.value) } }?.name
        if case .scalar(let fixed)? = definition["fixedUnderlyingType"]?["qualType"]?.string.map(declarations.type) {
            base = fixed
        }
        return [
            "enum": .object(JSON.Object(cases.map { ($0, JSON($1)) })),
            "base": base == "int32" ? nil : base.map(JSON.string),
        ]
    }

    private mutating func structure(_ definition: JSON, for subject: String) throws(Obstacle) -> JSON {
        if definition["tagUsed"] == "union" { throw Obstacle("\(subject) is a union") }
        var members: [JSON] = []
        for field in definition.children(of: "FieldDecl") {
            let member = "\(subject).\(field.declaredName)"
            if field["isBitfield"] != nil { throw Obstacle("\(member) is a bit field") }
            let type = try name(of: declarations.type(field.spelling), for: member, isMember: true)
            members.append(["name": .string(field.declaredName), "type": .string(type)])
        }
        return ["struct": .array(members)]
    }
}
