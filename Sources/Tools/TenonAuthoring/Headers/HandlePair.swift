/// The functions that open and close a library's handle, which a binding keeps as each session's context.
struct HandlePair {
    private static let openingWords: [String] = ["open", "create", "new", "init", "alloc"]
    private static let closingWords: [String] = ["close", "destroy", "free", "delete", "release"]

    /// The struct that the handle points to.
    let name: String
    let opener: CDeclarations.Function
    let closer: CDeclarations.Function?

    /// The pair for the first handle that one of `wanted` takes. Of several openers, the one with the shortest name wins.
    init?(for wanted: [CDeclarations.Function], in declarations: CDeclarations) {
        guard let name = wanted.lazy.flatMap(declarations.parameters).compactMap(\.handleName).first else { return nil }
        func best(_ words: [String], where fits: (CDeclarations.Function) -> Bool) -> CDeclarations.Function? {
            declarations.functions.filter { words.contains(where: $0.name.lowercased().contains) && fits($0) }.min {
                $0.name.count < $1.name.count
            }
        }
        let opener = best(Self.openingWords) { function in
            declarations.result(of: function).handleName == name
                || declarations.parameters(of: function).contains {
                    if case .pointer(let inner, _) = $0 { inner.handleName == name } else { false }
                }
        }
        guard let opener else { return nil }
        self.name = name
        self.opener = opener
        closer = best(Self.closingWords) { declarations.parameters(of: $0).map(\.handleName) == [name] }
    }

    func includes(_ function: CDeclarations.Function) -> Bool { [opener.name, closer?.name].contains(function.name) }
}
