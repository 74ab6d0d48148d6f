extension Command {
    static let evaluation: [Command] = [compare, trace]
}
