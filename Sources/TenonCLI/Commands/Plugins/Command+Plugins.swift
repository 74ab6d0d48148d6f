extension Command {
    static let plugins: [Command] = []
}
