extension Command {
    static let authoring: [Command] = [.new, .bind, .test]
}
