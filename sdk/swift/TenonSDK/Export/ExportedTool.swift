import TenonJSON

/// A tool inside a plugin, where the session's properties are on the far side of the ABI.
struct ExportedTool: Sendable {
    let name: String
    private let perform: @Sendable (GeneratedContent) async throws -> Prompt
    private let usesProperties: Bool

    /// A tool under its own name, and under those of its preview and its undo.
    static func entryPoints(of tool: any Tool) -> [ExportedTool] {
        let usesProperties = Mirror(reflecting: tool).children.contains { $0.value is any SessionPropertyWrapper }
        func entry(_ action: ToolAction?, _ perform: @escaping @Sendable (GeneratedContent) async throws -> Prompt)
            -> Self
        {
            Self(name: action?.name(for: tool.name) ?? tool.name, perform: perform, usesProperties: usesProperties)
        }
        return [
            entry(nil) { try await tool.call(content: $0) },
            entry(.preview) { arguments in
                let preview = try await tool.preview(content: arguments)
                return Prompt(parts: [
                    .structure(GeneratedContent(exactly: preview?.json ?? .null), typeName: tool.name)
                ])
            },
            entry(.undo) { Prompt(try await tool.undo(content: $0)) },
        ]
    }

    /// Reading a property is synchronous, so a tool that declares any gets a copy before the call, and its changes
    /// are sent back after it.
    func call(content: GeneratedContent, link: HostLink) async throws -> Prompt {
        guard usesProperties else { return try await perform(content) }
        let properties = SessionPropertyValues()
        let before = try await link.request("property.get", [:]).object ?? [:]
        for (name, value) in before { properties.setShared(value, named: name) }
        let output = try await SessionPropertyValues.$current.withValue(properties) {
            try await perform(content)
        }
        for (name, value) in properties.shared where before[name] != value {
            _ = try await link.request("property.set", ["name": .string(name), "value": value])
        }
        return output
    }
}
