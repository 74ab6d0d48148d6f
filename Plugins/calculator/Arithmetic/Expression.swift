/// Evaluates arithmetic by recursive descent, accepting the spellings that people and models really use.
struct Expression {
    private static let maximumLength: Int = 10_000
    private static let maximumDepth: Int = 100

    private var rest: Substring
    private var depth: Int = 0
    /// Among the arguments of a function that takes a list, a comma always separates; elsewhere it may group digits.
    private var isInList: Bool = false

    static func evaluate(_ text: String) throws(ArithmeticError) -> Number {
        guard text.utf8.count <= maximumLength else {
            throw ArithmeticError("The expression is longer than \(maximumLength) characters.")
        }
        if let date = text.firstMatch(of: /\d{4}-[01]\d-[0-3]\d/) {
            throw ArithmeticError(
                "\(date.output) is a date, which this tool cannot count with. To subtract, put spaces around -.")
        }
        var expression = Expression(rest: text.lowercased()[...])
        let value = try expression.sum()
        _ = expression.take("=")
        guard expression.rest.allSatisfy(\.isWhitespace) else { throw expression.expected("an operator") }
        return value
    }

    private mutating func sum() throws(ArithmeticError) -> Number {
        var value = try product()
        while true {
            if take("+", "plus") {
                value = try value.adding(product())
            } else if take("-", "−", "minus") {
                value = try value.adding(product().negated)
            } else {
                return value
            }
        }
    }

    private mutating func product() throws(ArithmeticError) -> Number {
        var value = try signed()
        while true {
            if take("*", "×", "·", "x", "times", "of") || rest.first == "(" {
                value = try value.multiplied(by: signed())
            } else if take("/", "÷", "divided by") {
                value = try value.divided(by: signed())
            } else if take("%", "mod") {
                value = try value.modulo(signed())
            } else {
                return value
            }
        }
    }

    private mutating func signed() throws(ArithmeticError) -> Number {
        depth += 1
        defer { depth -= 1 }
        guard depth <= Self.maximumDepth else { throw ArithmeticError("The expression is nested too deeply.") }
        if take("-", "−") { return try signed().negated }
        if take("+") { return try signed() }
        var value = try operand()
        if take("!") { value = try value.factorial() }
        if takePercentSign() { value = try value.divided(by: Number(100)) }
        return take("^", "**") ? try value.raised(to: signed()) : value
    }

    private mutating func operand() throws(ArithmeticError) -> Number {
        if take("(") {
            let value = try sum()
            guard take(")") else { throw expected("')'") }
            return value
        }
        guard rest.first?.isLetter == true else { return try number() }
        let name = String(take { $0.isLetter || $0.isNumber })
        if let constant = ["pi": Double.pi, "π": .pi, "e": 2.718_281_828_459_045][name] { return .real(constant) }
        guard let function = Function(rawValue: ["avg", "average"].contains(name) ? "mean" : name) else {
            let names = Function.allCases.map(\.rawValue).joined(separator: ", ")
            throw ArithmeticError(
                "Unknown name '\(name)'. Write the numbers themselves, as in sum(2, 3) * 4. The functions are \(names)."
            )
        }
        if function == .log, let call = rest.prefixMatch(of: /\(\s*(\d{1,3}),([1-9]\d\d)\s*\)/) {
            throw ArithmeticError(
                "The comma has two readings. Write log(\(call.1), \(call.2)) or log(\(call.1)\(call.2)).")
        }
        return try function.apply(to: arguments(areList: function.takesList))
    }

    private mutating func arguments(areList: Bool) throws(ArithmeticError) -> [Number] {
        guard take("(") else { throw expected("'('") }
        let wasInList = exchange(&isInList, with: areList)
        defer { isInList = wasInList }
        let isBracketed = areList && take("[")
        var values = [try sum()]
        while take(",") { values.append(try sum()) }
        if isBracketed, !take("]") { throw expected("']'") }
        guard take(")") else { throw expected("')'") }
        return values
    }

    private mutating func number() throws(ArithmeticError) -> Number {
        if rest.hasPrefix("0x"), rest.dropFirst(2).first?.isHexDigit == true {
            rest.removeFirst(2)
            let digits = take(while: \.isHexDigit).compactMap(\.hexDigitValue)
            return try Number(digits.reduce(BigInteger(0)) { $0 * BigInteger(16) + BigInteger($1) })
        }
        var whole = String(take(while: \.isDigit))
        let mayBeGrouped = !isInList && (1...3).contains(whole.count)
        while mayBeGrouped, rest.first == ",", rest.dropFirst().prefix(while: \.isDigit).count == 3 {
            rest.removeFirst()
            whole += take(while: \.isDigit)
        }
        var text = whole
        if rest.first == "." { text += String(rest.removeFirst()) + take(while: \.isDigit) }
        for marker in ["e", "e+", "e-"] where rest.hasPrefix(marker) {
            guard rest.dropFirst(marker.count).first?.isDigit == true else { continue }
            rest.removeFirst(marker.count)
            text += marker + take(while: \.isDigit)
            break
        }
        if text == whole, !whole.isEmpty { return try Number(BigInteger(digits: whole)) }
        guard let value = Double(text) else { throw expected("a number") }
        return try Number(value)
    }

    /// Takes a `%` that means hundredths, which is one that no operand follows.
    private mutating func takePercentSign() -> Bool {
        var ahead = self
        guard ahead.take("%") else { return false }
        let next = ahead.rest.drop(while: \.isWhitespace)
        let isNegativeOperand = next.first == "-" && next.dropFirst().first?.isDigit == true
        guard next.isEmpty || next.hasPrefix("of") || "+-*×x/),=".contains(next.prefix(1)) && !isNegativeOperand else {
            return false
        }
        self = ahead
        return true
    }

    private mutating func take(_ spellings: String...) -> Bool {
        rest = rest.drop(while: \.isWhitespace)
        guard let spelling = spellings.first(where: rest.hasPrefix) else { return false }
        rest.removeFirst(spelling.count)
        return true
    }

    private mutating func take(while isWanted: (Character) -> Bool) -> Substring {
        let run = rest.prefix(while: isWanted)
        rest = rest[run.endIndex...]
        return run
    }

    private func expected(_ what: String) -> ArithmeticError {
        ArithmeticError(
            "Expected \(what) at \(rest.isEmpty ? "the end" : "'\(rest.prefix(20))'"). Write one like (2 + 3) * 4.")
    }
}

extension Character {
    fileprivate var isDigit: Bool { isASCII && isWholeNumber }
}
