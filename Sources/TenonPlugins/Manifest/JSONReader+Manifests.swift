import TenonJSON
package import TenonSupport

extension JSONReader {
    /// A Boolean member that is false when left out.
    package func flag(_ key: String) throws -> Bool { try self[key]?.bool() ?? false }

    /// The elements of a member that may be left out.
    package func list(_ key: String) throws -> [JSONReader] { try self[key]?.elements() ?? [] }

    package func strings(_ key: String) throws -> [String] { try list(key).map { try $0.string() } }

    /// The members of a member that may be left out.
    package func table(_ key: String) throws -> [(key: String, value: JSONReader)] {
        guard let table = self[key] else { return [] }
        return try table.object().keys.compactMap { key in table[key].map { (key, $0) } }
    }

    /// Refuses a misspelt key, which would otherwise be ignored in silence.
    package func allow(keys: String...) throws {
        guard let key = try object().keys.first(where: { !keys.contains($0) }) else { return }
        throw fault("has the unknown key '\(key)'.\(key.suggestion(from: keys))")
    }

    /// A name that is safe as a file's name, in a prompt, and in every tool-calling protocol.
    package func identifier() throws -> String {
        let name: String = try string()
        guard name.isIdentifier else {
            throw fault("must be 1 to 64 letters, digits, hyphens or underscores, not \(JSON.string(name)).")
        }
        return name
    }
}

extension String {
    package var isIdentifier: Bool {
        (1...64).contains(count) && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-".contains($0)) }
    }
}
