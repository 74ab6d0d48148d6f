import TenonSDK

struct ReviseFile: ChangingTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "What to change, in words.") let request: String
    }

    let name: String = "revise_file"
    let description: String = "Change, add or remove something in an existing text file."

    func file(for arguments: Arguments) throws -> Root.Item { try Root().existingItem(at: arguments.path) }

    /// The model takes too long to be run under the lock, so the change holds only for the file as it is now.
    func planner(for arguments: Arguments, on file: Root.Item) async throws -> Planner {
        guard arguments.request.contains(where: { !$0.isWhitespace }) else {
            throw ToolFailure("request must not be empty.")
        }
        let old = try file.textToChange()
        let revision = Revision(file: old, request: arguments.request, userMessage: try await PluginHost.userMessage)
        return Plan(try await revision.change(), of: old).change
    }
}
