package import FoundationEssentials
import TenonJSON
package import TenonSupport

/// A binding manifest: which functions of a plain C library to offer as tools, and how to call them.
package struct Binding: Sendable {
    package static let version: Int = 1
    /// The type names that are no ``ValueType``.
    static let specialTypes: Set<String> = ["void", "bytes", "pointer", "context"]

    /// Whether a type's name is taken, so that a manifest cannot declare it.
    package static func isBuiltIn(type name: String) -> Bool {
        ValueType.builtIn[name] != nil || specialTypes.contains(name)
    }

    /// An absolute path, or a name for the dynamic loader to look up.
    let library: String
    let isConcurrent: Bool
    /// The functions that make and release each session's opaque pointer.
    let context: (open: Function, steps: [Function], close: String?)?
    let tools: [String: Function]
    /// The manifest that a plugin with these tools would have.
    let manifest: JSON

    package init(_ root: JSONReader, folder: URL) throws {
        if root["version"]?.json ?? JSON(Self.version) != JSON(Self.version) {
            throw root.fault(at: "version", "must be the number \(Self.version). A later version needs a later Tenon.")
        }
        try root.allow(
            keys: "version", "release", "name", "description", "instructions", "library", "types", "context", "tools",
            "concurrent", "config",
            "secrets", "permissions", "lookup", "worked_examples")
        let library = try root.required("library").string()
        guard !library.isEmpty else { throw root.fault(at: "library", "must name a library, such as libm.so.6.") }
        self.library = Self.file(ofLibrary: library, in: folder)?.path ?? library
        isConcurrent = try root.flag("concurrent")
        let reader = try Reader(root)
        context = try root["context"].map(reader.context)
        var tools: [String: Function] = [:]
        var entries: [JSON] = []
        for field in try root.list("tools") {
            let (name, function) = try reader.tool(field)
            tools[name] = function
            entries.append(field.replacing("parameters", with: function.schema))
        }
        self.tools = tools
        manifest = root.replacing("tools", with: .array(entries))
    }

    /// Reads functions, and checks them against what the rest of the manifest declares.
    private struct Reader {
        private let root: JSONReader
        private var types: [String: ValueType] = ValueType.builtIn

        init(_ root: JSONReader) throws {
            self.root = root
            for (name, field) in try root.table("types") {
                guard types[name] == nil, !specialTypes.contains(name) else {
                    throw field.fault("has the name of a built-in type.")
                }
                types[name] = try ValueType(declaration: field, known: types)
            }
        }

        func tool(_ field: JSONReader) throws -> (String, Function) {
            try field.allow(
                keys: "name", "symbol", "description", "parameters", "returns", "examples", "changes_state",
                "only_reads", "permissions")
            let name = try field.required("name").identifier()
            let function = try function(field, symbol: field["symbol"]?.string() ?? name)
            if function.yieldsContext { throw field.fault("makes a context, which only context.open may do.") }
            if function.usesContext, root["context"] == nil {
                throw field.fault("takes a context, but the manifest has no context section.")
            }
            return (name, function)
        }

        func context(_ field: JSONReader) throws -> (Function, [Function], String?) {
            try field.allow(keys: "open", "then", "close")
            let opening = try field.required("open")
            try opening.allow(keys: "symbol", "parameters", "returns")
            let open = try function(opening, symbol: opening.required("symbol").string())
            guard open.yieldsContext else {
                throw opening.fault("must return a context, or have a context parameter with the direction out.")
            }
            let steps = try field.list("then").map { step in
                try step.allow(keys: "symbol", "parameters", "returns")
                return try function(step, symbol: step.required("symbol").string())
            }
            if let unset = ([open] + steps).flatMap(\.parameters).first(where: { $0.source == .argument(default: nil) })
            {
                throw opening.fault("needs a value, config or secret for '\(unset.name)'.")
            }
            return (open, steps, try field["close"]?.string())
        }

        private func function(_ field: JSONReader, symbol: String) throws -> Function {
            let function = try Function(field, symbol: symbol, types: types)
            for case .setting(let section, let key) in function.parameters.map(\.source) {
                let declared: [String] =
                    try section == "config" ? root.table(section).map(\.key) : root.strings(section)
                guard declared.contains(key) else {
                    throw field.fault("uses '\(key)', which the manifest's \(section) must declare.")
                }
            }
            return function
        }
    }
}

extension Binding {
    /// The file that a manifest in `folder` means by `library`, or nil for a name that the system searches for.
    static func file(ofLibrary library: String, in folder: URL) -> URL? {
        guard library.contains("/") else { return nil }
        return library.hasPrefix("/") ? URL(filePath: library) : folder.appending(path: library)
    }
}

extension URL {
    /// Whether a plugin's file is a binding manifest, and not a library.
    package var isBindingManifest: Bool { pathExtension.lowercased() == "json" }
}

extension JSONReader {
    /// An error about a member, or about this object if the member is absent or `null`.
    func fault(at key: String, _ problem: String) -> TenonError {
        self[key]?.fault(problem) ?? fault("has a field '\(key)' that \(problem)")
    }

    func replacing(_ key: String, with value: JSON) -> JSON {
        var members = json.object ?? [:]
        members[key] = value
        return .object(members)
    }
}
