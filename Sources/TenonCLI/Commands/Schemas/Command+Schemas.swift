extension Command {
    static let schemas: [Command] = []
}
