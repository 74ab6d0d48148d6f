import TenonJSON

/// A JSON-RPC message. Its open-ended parts stay JSON, so members that we do not know cannot fail it.
enum RPCMessage: Sendable {
    case request(id: JSON, method: String, parameters: JSON)
    case notification(method: String, parameters: JSON)
    /// The id is absent when the request could not be read.
    case response(id: JSON?, Result<JSON, RPCError>)

    init?(_ json: JSON) {
        let id: JSON? = json["id"]
        let parameters: JSON = json["params"].flatMap { $0 == .null ? nil : $0 } ?? [:]
        guard json["jsonrpc"] == "2.0", parameters.object != nil else { return nil }
        if let method = json["method"]?.string {
            guard id == nil || Self.id(of: json) != nil else { return nil }
            self =
                id.map { .request(id: $0, method: method, parameters: parameters) }
                ?? .notification(method: method, parameters: parameters)
        } else if let error = json["error"], error != .null {
            let failure = RPCError(
                code: error["code"]?.int ?? 0, error["message"]?.string ?? error.text(), data: error["data"])
            self = .response(id: id, .failure(failure))
        } else if let result = json["result"] {
            self = .response(id: id, .success(result))
        } else {
            return nil
        }
    }

    /// A message's id, if it has one of a type that the protocol allows.
    static func id(of json: JSON) -> JSON? {
        json["id"].flatMap { $0.string != nil || $0.number?.isInteger == true ? $0 : nil }
    }

    var json: JSON {
        switch self {
        case .request(let id, let method, let parameters):
            ["jsonrpc": "2.0", "id": id, "method": .string(method), "params": parameters]
        case .notification(let method, let parameters):
            ["jsonrpc": "2.0", "method": .string(method), "params": parameters]
        case .response(let id, .success(let result)):
            ["jsonrpc": "2.0", "id": id, "result": result]
        case .response(let id, .failure(let error)):
            [
                "jsonrpc": "2.0", "id": id,
                "error": ["code": JSON(error.code), "message": .string(error.text), "data": error.data],
            ]
        }
    }
}

/// The failure of a request, as it crosses the wire.
struct RPCError: Error, CustomStringConvertible {
    static let parseError: Int = -32700
    static let invalidRequest: Int = -32600
    static let methodNotFound: Int = -32601
    static let invalidParameters: Int = -32602
    static let internalError: Int = -32603
    static let cancelled: Int = -32800
    static let headerMismatch: Int = -32020
    static let unsupportedVersion: Int = -32022

    let code: Int
    let text: String
    let data: JSON?

    init(code: Int, _ text: String, data: JSON? = nil) {
        self.code = code
        self.text = text
        self.data = data
    }

    var description: String { "answered with error \(code): \(text)" }
}

extension RPCMessage {
    static func toolsChanged(parameters: JSON) -> Self {
        .notification(method: "notifications/tools/list_changed", parameters: parameters)
    }
}

extension JSON {
    /// An error as a whole response.
    static func refusal(_ code: Int, _ text: String, id: JSON? = nil) -> JSON {
        RPCMessage.response(id: id, .failure(RPCError(code: code, text))).json
    }
}
