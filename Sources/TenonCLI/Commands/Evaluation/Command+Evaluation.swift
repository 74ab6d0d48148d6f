extension Command {
    static let evaluation: [Command] = [evaluate, compare, trace]
}
