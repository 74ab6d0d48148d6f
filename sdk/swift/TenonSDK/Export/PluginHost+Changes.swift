import TenonJSON

extension PluginHost {
    /// The user's message that the running turn answers, or `nil` for a call outside a session.
    public static var userMessage: String? {
        get async throws { try await ToolEnvironment.current?.request(HostServices.Method.prompt.rawValue, [:]).string }
    }

    /// The plan of the ``ToolPreview`` that the user approved, or `nil` if the running call had none.
    public static func plan<Plan: ConvertibleFromGeneratedContent>(as type: Plan.Type = Plan.self) async throws -> Plan?
    {
        let plan = try await ToolEnvironment.current?.request(HostServices.Method.plan.rawValue, [:]) ?? .null
        return plan == .null ? nil : try Plan(GeneratedContent(exactly: plan))
    }

    /// Has the host keep a record for ``UndoableTool/undo(_:)``, and returns once that is stored.
    ///
    /// Call this before the change, so that one which is interrupted can be reverted too.
    public static func keepUndo(_ record: some ConvertibleToGeneratedContent) async throws {
        _ = try await ToolEnvironment.current?.request(
            HostServices.Method.keepUndo.rawValue, ["record": record.generatedContent.json])
    }
}
