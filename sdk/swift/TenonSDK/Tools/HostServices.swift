import FoundationEssentials
package import TenonJSON

/// What a host does at a tool's request. A plugin reaches it through the ABI's generic request, so a new service needs
/// no change to tenon.h.
package struct HostServices: Sendable {
    package enum Method: String, Sendable {
        /// Takes `{"name"}` and gives the value, or `null`. Takes `{}` and gives an object of all that are set.
        case getProperty = "property.get"
        /// Takes `{"name", "value"}`.
        case setProperty = "property.set"
        /// Takes `{"prompt", "instructions"?, "max_tokens"?}` and gives a child session's answer.
        case ask = "session.ask"
        /// Takes `{}` and gives the call's identifier.
        case callID = "call.id"
        /// Takes `{}` and gives the user's message of this turn, or `null` outside a session.
        case prompt = "session.prompt"
        /// Takes `{}` and gives the plan of the call's approved preview, or `null`.
        case plan = "call.plan"
        /// Takes `{"record"}`, and keeps it for the tool's undo.
        case keepUndo = "call.undo"
        /// Takes `{"program", "arguments"?, "input"? or "base64"?, "directory"?, "environment"?, "seconds"?}`
        /// and gives `{"status", "output", "errors"}`.
        case runProgram = "program.run"
        /// Takes `{"url", "method"?, "headers"?, "body"?}` and gives `{"status", "url", "headers", "body" or "base64"}`.
        case sendRequest = "http.request"
        /// Takes `{"type", "base64"}`, and adds that image to the call's output.
        case attachImage = "output.image"
        /// Takes `{"texts"}` and gives `{"model", "vectors"}`.
        case embed = "text.embed"
    }

    package typealias Ask = @Sendable (_ prompt: String, _ instructions: String?, _ limit: Int?) async throws -> String

    /// The property that leads to the session's transcript, which no tool may replace.
    package static let historyProperty: String = "history"

    private let properties: SessionPropertyValues
    private let ask: Ask?
    private let callID: String?

    package var prompt: String?
    package var plan: JSON?
    /// Outside a session nothing can be undone, so a record is dropped.
    package var keepUndo: @Sendable (JSON) async throws -> Void = { _ in }

    /// Outside a session there are properties of the caller's own, and no model to ask.
    package init(properties: SessionPropertyValues = SessionPropertyValues(), callID: String? = nil, ask: Ask? = nil) {
        self.callID = callID
        self.properties = properties
        self.ask = ask
    }

    @Sendable package func serve(_ method: String, _ parameters: JSON) async throws -> JSON {
        func optional(_ key: String) throws -> String? {
            guard let value = parameters[key], value != .null else { return nil }
            guard let text = value.string else { throw ToolFailure("\(method): '\(key)' must be a string.") }
            return text
        }
        func required(_ key: String) throws -> String {
            guard let text = try optional(key) else { throw ToolFailure("\(method) needs the field '\(key)'.") }
            return text
        }
        switch Method(rawValue: method) {
        case .getProperty:
            return try optional("name").map { properties.shared[$0] ?? .null } ?? .object(properties.shared)
        case .setProperty:
            let name = try required("name")
            guard name != Self.historyProperty,
                !properties.reservedNames.contains(name)
                    || (parameters["value"] ?? .null) == properties.shared[name] ?? .null
            else {
                throw ToolFailure("\(method): 'name' is reserved. Use another name.")
            }
            properties.setShared(parameters["value"] ?? .null, named: name)
            return .null
        case .ask:
            guard let ask else {
                throw ToolFailure("\(method) needs a model, and this call was made outside a session.")
            }
            let limit: Int? = parameters["max_tokens"]?.int
            guard parameters["max_tokens"] == nil || limit ?? 0 > 0 else {
                throw ToolFailure("\(method): 'max_tokens' must be a whole number above 0.")
            }
            return .string(try await ask(required("prompt"), optional("instructions"), limit))
        case .callID:
            return .string(callID ?? UUID().uuidString)
        case .prompt:
            return prompt.map(JSON.string) ?? .null
        case .plan:
            return plan ?? .null
        case .keepUndo:
            guard let record = parameters["record"] else { throw ToolFailure("\(method) needs the field 'record'.") }
            try await keepUndo(record)
            return .null
        case .runProgram, .sendRequest, .attachImage, .embed:
            throw ToolFailure("\(method) is only for a plugin, whose grant says what it may reach.")
        case nil:
            throw ToolFailure("The host has no service named '\(method)'.")
        }
    }
}
