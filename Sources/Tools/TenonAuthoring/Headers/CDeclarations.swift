import TenonJSON

/// The functions and types that a header declares, read from clang's JSON syntax tree.
struct CDeclarations {
    /// A C type with its typedefs resolved.
    indirect enum CType {
        case void
        /// Plain `char`, which behind a pointer means text.
        case character
        /// A type that a binding manifest knows by this name.
        case scalar(String)
        case pointer(to: CType, isConstant: Bool)
        /// A parameter that is declared with a fixed length.
        case array(of: CType, count: Int, isConstant: Bool)
        /// A struct, union or enum, with its definition if the header has one.
        case tagged(name: String, definition: JSON?)
        /// What it is, worded for a message.
        case unsupported(String)
    }

    struct Function {
        let name: String
        let node: JSON

        var symbol: String { node["mangledName"]?.string ?? name }
        var parameters: [JSON] { node.children(of: "ParmVarDecl") }

        /// Whether the header itself declares it, and not a file that the header includes.
        var isInHeader: Bool { (node["loc"]?["expansionLoc"] ?? node["loc"])?["includedFrom"] == nil }

        /// The first sentence of the documentation comment for the function, or for one of its parameters.
        func comment(on parameter: String? = nil) -> String? {
            var comment: JSON? = node.children(of: "FullComment").first
            if let parameter {
                comment = comment?.children(of: "ParamCommandComment").first { $0["param"]?.string == parameter }
            } else if let brief = comment?.children(of: "BlockCommandComment").first(where: {
                $0.declaredName == "brief"
            }) {
                comment = brief
            }
            let lines = comment?.children(of: "ParagraphComment").first?.children(of: "TextComment") ?? []
            let words = lines.flatMap { ($0["text"]?.string ?? "").split(whereSeparator: \.isWhitespace) }
            let sentence = words.prefix((words.firstIndex { $0.hasSuffix(".") } ?? words.count) + 1)
            return words.isEmpty ? nil : sentence.joined(separator: " ")
        }
    }

    private static let qualifiers: Set<Substring> = [
        "const", "volatile", "restrict", "__restrict", "_Nonnull", "_Nullable",
    ]
    private static let scalars: [String: String] = [
        "_Bool": "bool", "bool": "bool", "float": "float", "double": "double", "signed char": "int8", "short": "int16",
        "int": "int32", "long": "int64", "long long": "int64", "unsigned char": "uint8", "unsigned short": "uint16",
        "unsigned int": "uint32", "unsigned long": "uint64", "unsigned long long": "uint64",
    ]

    private(set) var functions: [Function] = []
    private var typedefs: [String: JSON] = [:]
    /// Definitions by `struct name` or `enum name`, and by clang's id, since some have no name.
    private var tags: [String: JSON] = [:]

    /// The header as clang prints it again. Only there do parameters keep the lengths of their arrays.
    private let source: [Substring]

    init(tree: JSON, source: [Substring]) {
        self.source = source
        var positions: [String: Int] = [:]
        for node in tree["inner"]?.array ?? [] where node["isImplicit"] == nil {
            switch node["kind"]?.string {
            case "TypedefDecl":
                typedefs[node.declaredName] = typedefs[node.declaredName] ?? node
            case "EnumDecl" where node["inner"] != nil, "RecordDecl" where node["completeDefinition"] != nil:
                tags["\(node["tagUsed"]?.string ?? "enum") \(node.declaredName)"] = node
                tags[node["id"]?.string ?? ""] = node
            case "FunctionDecl":
                // The last declaration counts, since it may be the one that renames the symbol.
                let position = positions[node.declaredName] ?? functions.count
                positions[node.declaredName] = position
                functions.replaceSubrange(
                    position..<min(position + 1, functions.count), with: [Function(name: node.declaredName, node: node)]
                )
            default:
                break
            }
        }
    }

    func result(of function: Function) -> CType {
        let spelling = function.node["type"]?["desugaredQualType"]?.string ?? function.node.spelling
        let head: Substring = spelling.prefix { $0 != "(" }
        return spelling.dropFirst(head.count).hasPrefix("(*") ? .unsupported("a function pointer") : type(String(head))
    }

    func type(_ spelling: String) -> CType { resolve(spelling).type }

    /// The types of a function's parameters.
    func parameters(of function: Function) -> [CType] {
        let list = source.lazy.compactMap { line in
            line.firstRange(of: " \(function.name)(").map { line[$0.upperBound...] }
                ?? line.firstRange(of: "*\(function.name)(").map { line[$0.upperBound...] }
        }.first
        let written = list?.prefix { $0 != ")" }.split(separator: ",") ?? []
        return function.parameters.enumerated().map { index, node in
            let decayed = type(node.spelling)
            guard written.count == function.parameters.count, case .pointer(let element, let isConstant) = decayed,
                let count = length(in: written[index])
            else { return decayed }
            return .array(of: element, count: count, isConstant: isConstant)
        }
    }

    /// The length of the array that a parameter is declared as, directly or through typedefs.
    private func length(in declaration: Substring) -> Int? {
        if let count = declaration.firstMatch(of: /\[(?:[a-z ]+ )?(\d+)\]/) { return Int(count.1) }
        guard !declaration.contains("*"),
            let name = declaration.split(separator: " ").first(where: { typedefs[String($0)] != nil }),
            let underlying = typedefs[String(name)]?.spelling, !underlying.split(separator: " ").contains(name)
        else { return nil }
        return length(in: underlying[...])
    }

    private func resolve(_ spelling: String) -> (type: CType, isConstant: Bool) {
        if spelling.contains("__va_list") { return (.unsupported("a va_list"), false) }
        if spelling.contains("(*") { return (.unsupported("a callback or a pointer to an array"), false) }
        if spelling.contains(where: "([".contains) { return (.unsupported("of the type \(spelling)"), false) }
        let star: String.Index? = spelling.lastIndex(of: "*")
        let words = spelling[(star.map(spelling.index(after:)) ?? spelling.startIndex)...]
            .split(separator: " ")
        let isConstant = words.contains("const")
        if let star {
            let pointee = resolve(String(spelling[..<star]))
            if case .unsupported = pointee.type { return pointee }
            return (.pointer(to: pointee.type, isConstant: pointee.isConstant), isConstant)
        }
        let name = words.filter { !Self.qualifiers.contains($0) }.joined(separator: " ")
        guard let typedef = typedefs[name], Self.scalars[name] == nil else { return (named(name), isConstant) }
        if let tag = typedef.children(of: "ElaboratedType").first?["ownedTagDecl"]?["id"]?.string, tags[tag] != nil {
            return (.tagged(name: name, definition: tags[tag]), isConstant)
        }
        let underlying = resolve(typedef.spelling)
        return (underlying.type, isConstant || underlying.isConstant)
    }

    private func named(_ name: String) -> CType {
        if name == "void" { return .void }
        if name == "char" { return .character }
        if let scalar = Self.scalars[name] { return .scalar(scalar) }
        let words = name.split(separator: " ")
        guard words.count == 2, ["struct", "union", "enum"].contains(words[0]) else { return .unsupported("a \(name)") }
        return .tagged(name: String(words[1]), definition: tags[name])
    }
}

/// The parts that the nodes of clang's tree share.
extension JSON {
    var declaredName: String { self["name"]?.string ?? "" }
    var spelling: String { self["type"]?["qualType"]?.string ?? "" }

    func children(of kind: String) -> [JSON] { (self["inner"]?.array ?? []).filter { $0["kind"]?.string == kind } }
}

extension CDeclarations.CType {
    /// The name of the struct that this points to, if the header does not say what is in it.
    var handleName: String? { if case .pointer(.tagged(let name, nil), _) = self { name } else { nil } }
}
