extension Command {
    static let agent: [Command] = [.run, .chat]
}
