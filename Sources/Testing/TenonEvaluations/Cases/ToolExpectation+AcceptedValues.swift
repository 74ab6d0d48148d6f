import TenonJSON
import TenonSupport

/// A case's way to write a call: each argument lists the values that it accepts, with "" if it may be left out.
extension ToolExpectation {
    /// Strings compare without case and without the characters in `ignored`.
    init(accepting call: JSONReader, ignoring ignored: String) throws(TenonError) {
        let name = try call.required("name").string()
        guard let accepted = try call["arguments"]?.object() else {
            self.init(name)
            return
        }
        let terms: [String] = accepted.map { key, values in
            "\(key): " + Self.choices(values).map { $0 == "" ? "absent" : $0.description }.joined(separator: " or ")
        }
        let matcher = ArgumentMatcher(description: terms.joined(separator: ", ")) {
            Self.value($0, fits: .object(accepted), ignoring: ignored)
        }
        self.init(name, arguments: [matcher])
    }

    static func choices(_ accepted: JSON) -> [JSON] { accepted.array ?? [accepted] }

    static func value(_ given: JSON, fits wanted: JSON, ignoring ignored: String) -> Bool {
        switch (given, wanted) {
        case (.object(let given), .object(let wanted)):
            given.keys.allSatisfy { wanted[$0] != nil }
                && wanted.allSatisfy { key, accepted in
                    choices(accepted).contains { choice in
                        given[key].map { value($0, fits: choice, ignoring: ignored) } ?? (choice == "")
                    }
                }
        case (.array(let given), .array(let wanted)):
            given.elementsEqual(wanted) { value($0, fits: $1, ignoring: ignored) }
        case (.string(let given), .string(let wanted)):
            plain(given, without: ignored) == plain(wanted, without: ignored)
        default: given == wanted
        }
    }

    private static func plain(_ text: String, without ignored: String) -> [Unicode.Scalar] {
        text.lowercased().unicodeScalars.filter { !ignored.unicodeScalars.contains($0) }.map {
            $0 == "'" ? "\"" : $0
        }
    }
}
