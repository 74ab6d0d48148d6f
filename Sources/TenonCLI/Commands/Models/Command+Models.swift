extension Command {
    static let models: [Command] = []
}
