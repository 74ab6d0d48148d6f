extension Command {
    static let agent: [Command] = []
}
