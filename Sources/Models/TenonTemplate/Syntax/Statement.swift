/// A piece of a template's body.
struct Statement: Sendable {
    enum Kind {
        case output(Expression)
        case conditional([(condition: Expression, body: [Statement])], otherwise: [Statement])
        case loop(Loop)
        case assignment(Target, Expression)
        case macro(name: String, Macro)
        case jump(Jump)
    }

    /// What an assignment or a loop binds.
    enum Target {
        case name(String)
        case unpacking([String])
        case attribute(namespace: String, name: String)
    }

    struct Loop {
        let target: Target
        let sequence: Expression
        let filter: Expression?
        let body: [Statement]
        let otherwise: [Statement]
    }

    struct Macro {
        let parameters: [(name: String, defaultValue: Expression?)]
        let body: [Statement]
    }

    enum Jump: String {
        case `break`
        case `continue`
    }

    let kind: Kind
    let line: Int
}
