import Foundation

/// Runs a template's statements once.
final class Interpreter {
    let budget: Budget
    let date: Date
    var namespaces: [[String: Value]] = []
    private(set) var macros: [String: Statement.Macro] = [:]
    /// The variables, from the template's own to those of the innermost loop.
    private var scopes: [[String: Value]]

    init(variables: [String: Value], date: Date, limits: Template.Limits) {
        let functions = Global.allCases.map { ($0.rawValue, Value.function(name: $0.rawValue)) }
        self.scopes = [variables.merging(functions) { given, _ in given }]
        self.budget = Budget(limits)
        self.date = date
    }

    func render(_ body: [Statement]) throws(TemplateError) -> MarkedText {
        var output = MarkedText()
        _ = try run(body, into: &output)
        return output
    }

    func variable(_ name: String) -> Value { scopes.last { $0[name] != nil }?[name] ?? .undefined }

    /// A macro sees the template's variables and its own parameters, but not its caller's.
    func expand(_ macro: Statement.Macro, _ arguments: Arguments) throws(TemplateError) -> MarkedText {
        let callerScopes = scopes
        defer { scopes = callerScopes }
        scopes = [scopes[0], [:]]
        for (position, (name, defaultValue)) in macro.parameters.enumerated() {
            if let given = arguments[position, name] {
                scopes[1][name] = given
            } else {
                let value = try evaluate(defaultValue ?? .literal(.undefined))
                scopes[1][name] = value
            }
        }
        return try render(macro.body)
    }

    private func run(_ body: [Statement], into output: inout MarkedText) throws(TemplateError) -> Statement.Jump? {
        try budget.enter()
        defer { budget.leave() }
        for statement in body {
            do {
                if let jump = try run(statement.kind, into: &output) { return jump }
            } catch {
                throw error.located(on: statement.line)
            }
        }
        return nil
    }

    private func run(_ kind: Statement.Kind, into output: inout MarkedText) throws(TemplateError) -> Statement.Jump? {
        switch kind {
        case .output(let expression):
            let text = try evaluate(expression).printed
            try budget.allocate(text.count)
            output += text
        case .conditional(let branches, let otherwise):
            for (condition, body) in branches where try evaluate(condition).isTruthy {
                return try run(body, into: &output)
            }
            return try run(otherwise, into: &output)
        case .loop(let loop): try run(loop, into: &output)
        case .assignment(let target, let expression): try bind(target, to: evaluate(expression))
        case .macro(let name, let macro):
            macros[name] = macro
            scopes[0][name] = .function(name: name)
        case .jump(let jump): return jump
        }
        return nil
    }

    private func run(_ loop: Statement.Loop, into output: inout MarkedText) throws(TemplateError) {
        let items = try items(of: loop)
        if items.isEmpty { _ = try run(loop.otherwise, into: &output) }
        for index in items.indices {
            scopes.append(["loop": Self.loopState(at: index, of: items)])
            defer { scopes.removeLast() }
            try bind(loop.target, to: items[index])
            if try run(loop.body, into: &output) == .break { break }
        }
    }

    private func items(of loop: Statement.Loop) throws(TemplateError) -> [Value] {
        let items = try elements(of: evaluate(loop.sequence))
        guard let filter = loop.filter else { return items }
        scopes.append([:])
        defer { scopes.removeLast() }
        var kept: [Value] = []
        for item in items {
            try bind(loop.target, to: item)
            if try evaluate(filter).isTruthy { kept.append(item) }
        }
        return kept
    }

    private static func loopState(at index: Int, of items: [Value]) -> Value {
        .fields([
            "length": .integer(items.count),
            "revindex": .integer(items.count - index), "revindex0": .integer(items.count - index - 1),
            "previtem": index > 0 ? items[index - 1] : nil, "nextitem": items.dropFirst(index + 1).first,
            "index": .integer(index + 1), "index0": .integer(index),
            "first": .bool(index == 0), "last": .bool(index == items.count - 1),
        ])
    }

    private func bind(_ target: Statement.Target, to value: Value) throws(TemplateError) {
        switch target {
        case .name(let name): scopes[scopes.count - 1][name] = value
        case .unpacking(let names):
            let parts = try elements(of: value)
            guard parts.count == names.count else {
                throw TemplateError("cannot unpack \(parts.count) values into \(names.count) names")
            }
            scopes[scopes.count - 1].merge(zip(names, parts)) { $1 }
        case .attribute(let owner, let name):
            guard case .namespace(let id) = variable(owner), namespaces.indices.contains(id) else {
                throw TemplateError("'\(owner)' is no namespace")
            }
            namespaces[id][name] = value
        }
    }
}
