extension Command {
    static let cache: [Command] = []
}
