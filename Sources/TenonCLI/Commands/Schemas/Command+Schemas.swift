extension Command {
    static let schemas: [Command] = [.validate, .benchMasks, .benchWalks]
}
