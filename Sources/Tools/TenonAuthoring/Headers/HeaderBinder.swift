import FoundationEssentials
package import TenonJSON
import TenonPlugins
import TenonSupport

/// Writes a binding manifest from a C header. It reads the library's symbols, and never runs its code.
package struct HeaderBinder: Sendable {
    /// What a header cannot say about a pointer: that another parameter is its length, or else that it is an output.
    package struct Annotation: Hashable, Sendable {
        /// Nil for every function that has such parameters.
        let function: String?
        let parameter: String
        let length: String?
        fileprivate let text: String

        /// Reads `[FUNCTION.]BUFFER=LENGTH` or `[FUNCTION.]PARAMETER`.
        package init?(_ text: String, isPair: Bool) {
            let sides = text.split(separator: "=")
            guard sides.count == (isPair ? 2 : 1) else { return nil }
            let path: [String] = sides[0].split(separator: ".").map(String.init)
            guard let parameter = path.last, path.count <= 2 else { return nil }
            self.text = text
            self.parameter = String(parameter.drop { $0 == "_" })
            function = path.dropLast().first
            length = isPair ? String(sides[1].drop { $0 == "_" }) : nil
        }

        func applies(to function: String, parameters: [String]) -> Bool {
            self.function ?? function == function && [parameter, length ?? parameter].allSatisfy(parameters.contains)
        }
    }

    package struct Draft: Sendable {
        /// Nil if no function could be bound.
        package let manifest: JSON?
        package let skipped: [(function: String, reason: String)]
    }

    private let header: String
    private let library: String
    /// The functions to bind, or none for all that the header declares and the library defines.
    package var functions: [String] = []
    package var annotations: [Annotation] = []
    /// The functions to call on a new handle before it is ready, in order.
    package var setUp: [String] = []
    /// Fixed values, by `FUNCTION.PARAMETER`.
    package var values: [String: JSON] = [:]
    /// Include paths and macro definitions.
    package var compilerFlags: [String] = []

    /// `header` is a path or, if there is no such file, a name on the compiler's include path.
    package init(header: String, library: String) {
        self.header = header
        self.library = library
    }

    package func draft() async throws -> Draft {
        let declarations = CDeclarations(
            tree: try await syntaxTree(), source: try await clang(["-Xclang", "-ast-print"]).lines)
        let library = try await SharedLibrary(finding: library)
        var translator = SignatureTranslator(declarations: declarations, annotations: annotations)
        var tools: [JSON] = []
        var skipped: [(String, String)] = []
        var wanted = try chosen(from: declarations.functions, definedIn: library)
        translator.values = values
        var context: JSON?
        if let pair = HandlePair(for: wanted, in: declarations) {
            translator.handle = pair.name
            context = try self.context(of: pair, translator: &translator)
            wanted.removeAll { pair.includes($0) || setUp.contains($0.name) }
        } else if let name = setUp.first {
            throw TenonError(
                .invalidInput, "No function opens a handle for \(name) to prepare. Describe the context by hand.")
        }
        for function in wanted {
            do throws(SignatureTranslator.Obstacle) {
                if function.node["storageClass"] == "static" { throw .init("it is defined in the header alone") }
                guard library.symbols.contains(function.symbol) else { throw .init("\(library.name) lacks it") }
                var next = translator
                let tool = try next.tool(for: function)
                try Self.verify(library.manifest(types: next.types, context: context, tools: [tool]))
                translator = next
                tools.append(tool)
            } catch {
                skipped.append((function.name, error.reason))
            }
        }
        try requireUse(ofAnnotationsAmong: declarations.functions)
        return Draft(
            manifest: tools.isEmpty ? nil : library.manifest(types: translator.types, context: context, tools: tools),
            skipped: skipped)
    }

    private func context(of pair: HandlePair, translator: inout SignatureTranslator) throws -> JSON {
        let steps = try setUp.map { try Self.function(named: $0, among: translator.declarations.functions, in: header) }
        do {
            let open = try translator.step(for: pair.opener)
            let then = try steps.map { try translator.step(for: $0) }
            return [
                "open": open, "then": then.isEmpty ? nil : .array(then),
                "close": pair.closer.map { .string($0.symbol) },
            ]
        } catch let obstacle as SignatureTranslator.Obstacle {
            throw TenonError(.invalidInput, "The handle cannot be opened with \(pair.opener.name): \(obstacle.reason).")
        }
    }

    private static func function(named name: String, among declared: [CDeclarations.Function], in header: String) throws
        -> CDeclarations.Function
    {
        if let function = declared.first(where: { $0.name == name }) { return function }
        throw TenonError(
            .invalidInput,
            "\(header) declares no function '\(name)'; a macro cannot be bound."
                + name.suggestion(from: declared.map(\.name)))
    }

    private func syntaxTree() async throws -> JSON {
        do {
            return try JSON(
                parsing: await clang(["-Xclang", "-ast-dump=json", "-fretain-comments-from-system-headers"]).output)
        } catch let error as JSON.SyntaxError {
            throw TenonError(.limitExceeded, "The syntax tree of \(header) cannot be read: \(error).")
        }
    }

    private func clang(_ flags: [String]) async throws -> Subprocess.Outcome {
        let source = URL(filePath: header).exists ? ["--", header] : ["-include", header, "/dev/null"]
        let outcome = try await ExternalProgram("clang", from: "the Swift toolchain")
            .run(["-x", "c", "-w", "-fsyntax-only"] + flags + compilerFlags + source)
        guard outcome.succeeded else {
            throw TenonError(
                .invalidInput,
                "clang cannot read \(header). If it needs include paths or macros, pass --include DIR or "
                    + "--define NAME=VALUE.\n\(outcome.errors)")
        }
        return outcome
    }

    private func chosen(from declared: [CDeclarations.Function], definedIn library: SharedLibrary) throws
        -> [CDeclarations.Function]
    {
        guard !functions.isEmpty else {
            return declared.filter { !$0.name.hasPrefix("_") && ($0.isInHeader || library.symbols.contains($0.symbol)) }
        }
        var seen: Set<String> = []
        return try functions.filter { seen.insert($0).inserted }.map {
            try Self.function(named: $0, among: declared, in: header)
        }
    }

    private func requireUse(ofAnnotationsAmong declared: [CDeclarations.Function]) throws {
        let known = Set(
            declared.flatMap { function in
                SignatureTranslator.parameterNames(of: function).map { "\(function.name).\($0)" }
            })
        if let key = values.keys.sorted().first(where: { !known.contains($0) }) {
            throw TenonError(
                .invalidInput, "--value \(key) matches no function's parameter.\(key.suggestion(from: known.sorted()))")
        }
        for annotation in annotations {
            let signatures = declared.map { (name: $0.name, parameters: SignatureTranslator.parameterNames(of: $0)) }
            if signatures.contains(where: { annotation.applies(to: $0.name, parameters: $0.parameters) }) { continue }
            let known: [String]? = signatures.first { $0.name == annotation.function }?.parameters
            throw TenonError(
                .invalidInput,
                "The annotation \(annotation.text) matches no function's parameters."
                    + (known.map { " That function has \($0.joined(separator: ", "))." } ?? ""))
        }
    }

    /// Reads an entry back, so that what is printed always loads.
    private static func verify(_ manifest: JSON) throws(SignatureTranslator.Obstacle) {
        do {
            _ = try Binding(JSONReader(manifest, source: "its entry is not valid"), folder: URL(filePath: "/"))
        } catch {
            throw .init("\(error)")
        }
    }
}
