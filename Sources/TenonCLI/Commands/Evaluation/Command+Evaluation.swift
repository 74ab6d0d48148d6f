extension Command {
    static let evaluation: [Command] = []
}
