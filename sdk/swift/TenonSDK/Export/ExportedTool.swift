import TenonJSON

/// A tool inside a plugin, where the session's properties are on the far side of the ABI.
struct ExportedTool: Sendable {
    let name: String
    private let tool: any Tool
    private let usesProperties: Bool

    init(_ tool: any Tool) {
        self.tool = tool
        name = tool.name
        usesProperties = Mirror(reflecting: tool).children.contains { $0.value is any SessionPropertyWrapper }
    }

    /// Reading a property is synchronous, so a tool that declares any gets a copy before the call, and its changes
    /// are sent back after it.
    func call(content: GeneratedContent, link: HostLink) async throws -> Prompt {
        guard usesProperties else { return try await tool.call(content: content) }
        let properties = SessionPropertyValues()
        let before = try await link.request("property.get", [:]).object ?? [:]
        for (name, value) in before { properties.setShared(value, named: name) }
        let output = try await SessionPropertyValues.$current.withValue(properties) {
            try await tool.call(content: content)
        }
        for (name, value) in properties.shared where before[name] != value {
            _ = try await link.request("property.set", ["name": .string(name), "value": value])
        }
        return output
    }
}
