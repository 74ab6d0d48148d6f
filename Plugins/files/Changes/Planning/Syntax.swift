import CYAML
import TenonJSON
import TenonSDK

/// A format whose files must not be left invalid by a change.
enum Syntax: String {
    case json = "JSON"
    case jsonLines = "JSON Lines"
    case yaml = "YAML"

    init?(extension suffix: String) {
        switch suffix {
        case "json", "jsonc", "geojson", "ipynb", "webmanifest": self = .json
        case "jsonl", "ndjson": self = .jsonLines
        case "yaml", "yml": self = .yaml
        default: return nil
        }
    }

    /// Throws if a text that was valid would no longer be. One that was broken may take several changes to mend.
    func check(_ new: [UInt8], replacing old: [UInt8], in name: String) throws {
        guard !old.isEmpty else { return }
        // Editors' settings may have comments and trailing commas, but a file without those must not gain any.
        for isLenient in self == .json ? [false, true] : [false] {
            guard let fault = fault(in: new, isLenient: isLenient) else { return }
            if self.fault(in: old, isLenient: isLenient) == nil {
                throw ToolFailure("Nothing was changed, as \(name) would no longer be valid \(rawValue): \(fault).")
            }
        }
    }

    private func fault(in text: [UInt8], isLenient: Bool) -> String? {
        switch self {
        case .json: Self.faultInJSON(text[...], isLenient: isLenient)?.description
        case .jsonLines:
            zip(1..., text.split(separator: 0x0A, omittingEmptySubsequences: false)).lazy.compactMap { number, line in
                line.isEmpty ? nil : Self.faultInJSON(line, isLenient: false).map { "line \(number): \($0.reason)" }
            }.first
        case .yaml: Self.faultInYAML(text)
        }
    }

    private static func faultInJSON(_ text: ArraySlice<UInt8>, isLenient: Bool) -> JSON.SyntaxError? {
        do {
            _ = isLenient ? try JSON(parsingSettings: text.text) : try JSON(parsing: text)
            return nil
        } catch {
            return error
        }
    }

    private static func faultInYAML(_ text: [UInt8]) -> String? {
        let parser = UnsafeMutablePointer<yaml_parser_t>.allocate(capacity: 1)
        yaml_parser_initialize(parser)
        defer {
            yaml_parser_delete(parser)
            parser.deallocate()
        }
        return (text + [0x0A]).withUnsafeBufferPointer { text in
            yaml_parser_set_input_string(parser, text.baseAddress, text.count)
            while true {
                var document = yaml_document_t()
                guard yaml_parser_load(parser, &document) == 1 else {
                    let problem = parser.pointee.problem.map { String(cString: $0) } ?? "it cannot be read"
                    return "line \(parser.pointee.problem_mark.line + 1): \(problem)"
                }
                defer { yaml_document_delete(&document) }
                let nodes = UnsafeBufferPointer(
                    start: document.nodes.start, count: document.nodes.top - document.nodes.start)
                if nodes.isEmpty { return nil }
                if let fault = repeatedKey(among: nodes) { return fault }
            }
        }
    }

    /// YAML forbids these, but libyaml leaves them to its caller.
    private static func repeatedKey(among nodes: UnsafeBufferPointer<yaml_node_t>) -> String? {
        for mapping in nodes where mapping.type == YAML_MAPPING_NODE {
            var keys: Set<String> = []
            let pairs = mapping.data.mapping.pairs
            for pair in UnsafeBufferPointer(start: pairs.start, count: pairs.top - pairs.start) {
                let node = nodes[Int(pair.key) - 1]
                guard node.type == YAML_SCALAR_NODE, case let key = String(cString: node.data.scalar.value) else {
                    continue
                }
                if key != "<<", !keys.insert(key).inserted {
                    return "line \(node.start_mark.line + 1): the key '\(key)' is there twice"
                }
            }
        }
        return nil
    }
}
