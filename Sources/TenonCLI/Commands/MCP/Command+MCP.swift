extension Command {
    static let mcp: [Command] = []
}
