extension Command {
    static let authoring: [Command] = []
}
