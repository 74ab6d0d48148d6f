import Glibc

/// A named function of an expression.
enum Function: String, CaseIterable {
    case sqrt, cbrt, abs, round, floor, ceil, exp, ln, log, log2, log10, sin, cos, tan, asin, acos, atan
    case factorial, pow, min, max, sum, mean

    /// Whether a comma among the arguments always separates them, and never groups digits.
    var takesList: Bool { [.pow, .min, .max, .sum, .mean].contains(self) }

    func apply(to arguments: [Number]) throws(ArithmeticError) -> Number {
        switch (self, arguments.count) {
        case (.min, 1...), (.max, 1...):
            var best = arguments[0]
            for argument in arguments where (try argument.adding(best.negated).approximation < 0) == (self == .min) {
                best = argument
            }
            return best
        case (.sum, 1...):
            var total = arguments[0]
            for argument in arguments.dropFirst() { total = try total.adding(argument) }
            return total
        case (.mean, 1...):
            return try Function.sum.apply(to: arguments).divided(by: Number(Double(arguments.count)))
        case (.pow, 2):
            return try arguments[0].raised(to: arguments[1])
        case (.log, 2):
            return try Number(Glibc.log(arguments[0].approximation) / Glibc.log(arguments[1].approximation))
        case (.round, 2):
            let scale = try Number(10).raised(to: arguments[1])
            return try apply(to: arguments[0].multiplied(by: scale)).divided(by: scale)
        case (_, 1):
            return try apply(to: arguments[0])
        default:
            throw wrongArgumentCount
        }
    }

    private var wrongArgumentCount: ArithmeticError {
        ArithmeticError("\(rawValue) takes \(self == .pow ? "two arguments" : "one argument").")
    }

    private func apply(to argument: Number) throws(ArithmeticError) -> Number {
        if case .integer = argument, [.round, .floor, .ceil].contains(self) { return argument }
        let value = argument.approximation
        // Past this a Double skips whole numbers, and so whole turns.
        guard value.magnitude < 0x1p53 || ![.sin, .cos, .tan].contains(self) else {
            throw ArithmeticError("The angle is too large for \(rawValue) to be exact. Keep it below 2^53.")
        }
        return switch self {
        case .abs: value < 0 ? argument.negated : argument
        case .factorial: try argument.factorial()
        case .sqrt: try Number(value.squareRoot())
        case .cbrt: try Number(Glibc.cbrt(value))
        case .round: try Number(value.rounded())
        case .floor: try Number(value.rounded(.down))
        case .ceil: try Number(value.rounded(.up))
        case .exp: try Number(Glibc.exp(value))
        case .ln: try Number(Glibc.log(value))
        case .log, .log10: try Number(Glibc.log10(value))
        case .log2: try Number(Glibc.log2(value))
        case .sin: try Number(Glibc.sin(value))
        case .cos: try Number(Glibc.cos(value))
        case .tan: try Number(Glibc.tan(value))
        case .asin: try Number(Glibc.asin(value))
        case .acos: try Number(Glibc.acos(value))
        case .atan: try Number(Glibc.atan(value))
        case .pow, .min, .max, .sum, .mean: throw wrongArgumentCount
        }
    }
}
