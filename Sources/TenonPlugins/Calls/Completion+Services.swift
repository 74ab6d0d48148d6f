import CTenon
package import TenonJSON
package import TenonSDK

extension Completion {
    /// The services that a plugin can ask for. A new one needs no change to tenon.h.
    private static let methods: Set<String> = ["property.get", "property.set", "session.ask"]

    /// Answers a plugin's request.
    init(answering method: String, json: String, with request: ToolEnvironment.Request?) async {
        guard Self.methods.contains(method), let request else {
            self = .failure("The host does not offer '\(method)'.", status: TENON_UNSUPPORTED)
            return
        }
        do {
            let answer: String = try await request(method, json.isEmpty ? [:] : JSON(parsing: json)).text()
            self = answer.utf8.count <= Frame.maximumBody ? Completion(isJSON: true, body: answer) : .oversized
        } catch let error as JSON.SyntaxError {
            self = .failure("The parameters of \(method) are not valid JSON: \(error).", status: TENON_BAD_ARGUMENTS)
        } catch is CancellationError {
            self = .callEnded
        } catch {
            self = .failure(error.messageForModel)
        }
    }
}

extension SessionPropertyValues {
    /// Stands in for a session when a tool is called outside one: properties work, and there is no model to ask.
    @Sendable package func serveWithoutSession(_ method: String, _ parameters: JSON) throws -> JSON {
        switch (method, parameters["name"]?.string) {
        case ("property.get", let name):
            return name.map { shared[$0] ?? .null } ?? .object(shared)
        case ("property.set", let name):
            guard let name else { throw ToolFailure("property.set needs the field 'name'.") }
            setShared(parameters["value"] ?? .null, named: name)
            return .null
        default:
            throw ToolFailure("\(method) needs a model, and this call was made outside a session.")
        }
    }
}
