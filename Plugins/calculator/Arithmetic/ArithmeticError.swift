/// Why an expression has no value, worded for the model that wrote it.
struct ArithmeticError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }

    static let divisionByZero = ArithmeticError("Division by zero.")
    static let tooLarge = ArithmeticError("The result is too large.")
}
