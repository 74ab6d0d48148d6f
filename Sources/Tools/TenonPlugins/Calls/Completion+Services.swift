import CTenon
import TenonJSON
package import TenonSDK

extension Completion {
    /// Reads a plugin's answer to a call of `TOOL.preview`.
    package func preview(of tool: String) throws -> ToolPreview? {
        let value = isJSON ? try JSON(parsing: body) : ["text": .string(body)]
        guard value != .null else { return nil }
        guard let preview = ToolPreview(json: value) else {
            throw ToolFailure("The preview of \(tool) has neither a 'text' nor a 'diff'. The call was not made.")
        }
        return preview
    }

    /// Answers a plugin's request.
    init(answering method: String, json: String, with request: ToolEnvironment.Request?) async {
        guard HostServices.Method(rawValue: method) != nil, let request else {
            self = .failure("The host does not offer '\(method)'.", status: TENON_UNSUPPORTED)
            return
        }
        do {
            let answer = try await request(method, json.isEmpty ? [:] : JSON(parsing: json)).text()
            self = answer.utf8.count <= Packet.maximumBody ? Completion(isJSON: true, body: answer) : .oversized
        } catch let error as JSON.SyntaxError {
            self = .failure("The parameters of \(method) are not valid JSON: \(error).", status: TENON_BAD_ARGUMENTS)
        } catch is CancellationError {
            self = .callEnded
        } catch {
            self = .failure(error.messageForModel)
        }
    }
}
