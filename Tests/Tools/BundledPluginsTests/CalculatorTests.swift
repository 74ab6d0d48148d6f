import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct CalculatorTests {
    let calculator: Plugin

    init() async throws { calculator = try await Plugin("calculator") }

    private func value(of expression: String) async throws -> String {
        try await calculator.output("calculate", ["expression": .string(expression)])
    }

    @Test func readsArithmeticAsPeopleWriteIt() async throws {
        let values: KeyValuePairs = [
            "1234 * 5678": "7006652", "1,234 × 5,678 =": "7006652", "1234 times 5678": "7006652", "2 + 3 * 4": "14",
            "2(3 + 4)": "14", "-2^2": "-4", "2^3^2": "512", "2**-1": "0.5", "7 / 2": "3.5", "0.1 + 0.2": "0.3",
            "-7 % 3": "2", "15% of 80": "12", "25!": "15511210043330985984000000", "sqrt(144)": "12",
            "max(1,200, 3)": "200", "log(1,000)": "3", "sqrt(1,000,000)": "1000", "round(1,234.56)": "1235",
            "log(10000,100)": "2", "170! / 171!": "0.00584795321637427", "200! / (2 * 200!)": "0.5",
            "round(pi, 2)": "3.14", "1.5e3": "1500", "9007199254740993 + 0": "9007199254740993", "10^30 / 10^28": "100",
            "sum(1,200, 3)": "204", "mean([2, 4, 9])": "5", "0x10": "16", "log(100, 100)": "1",
        ]
        for (expression, expected) in values { #expect(try await value(of: expression) == expected, "\(expression)") }
    }

    @Test func explainsWhatHasNoValue() async throws {
        let errors: KeyValuePairs = [
            "": "Expected a number", "1 / 0": "Division by zero", "(1 + 2": "Expected ')'", "2 + apples": "'apples'",
            "sqrt(-1)": "not a real number", "9^9^9": "too large", "4000000000!": "too large", "1 2": "an operator",
            "sin(10^30)": "too large", "log(100,100)": "two readings", "2025-07-03 + 5": "is a date",
            "sum(cost)": "sum(2, 3)",
            String(repeating: "(", count: 5000): "nested too deeply",
            String(repeating: "1", count: 20_000): "longer than",
        ]
        for (expression, expected) in errors {
            let failure = try await calculator.failure("calculate", ["expression": .string(expression)])
            #expect(failure?.contains(expected) == true, "\(expression.prefix(20))")
        }
    }

    @Test func integersAgreeWithTheStandardLibrary() async throws {
        var random = SeededGenerator(seed: 2)
        func operand() -> Int128 { Int128(Int64.random(in: .min ... .max, using: &random) >> (random.next() % 63)) }
        for _ in 0..<200 {
            let a = operand()
            let b = operand()
            let c = abs(operand()) + 1
            #expect(try await value(of: "(\(a)) * (\(b)) - \(c)") == "\(a * b - c)")
            #expect(try await value(of: "(\(a * b)) mod \(c)") == "\((a * b % c + c) % c)")
            #expect(try await value(of: "(\(a * b)) * \(c) / (\(c))") == "\(a * b)")
        }
    }

    @Test func noExpressionCrashesIt() async throws {
        var random = SeededGenerator(seed: 3)
        let pieces = "0 1 7 999999999 1e308 .5 e pi + - * / % ^ ! ( ) , = round( log( min( factorial( of é".split(
            separator: " ")
        for _ in 0..<1000 {
            let expression = (0...random.next() % 8).compactMap { _ in pieces.randomElement(using: &random) }.joined()
            let failure = try await calculator.failure("calculate", ["expression": .string(expression)])
            #expect(failure?.contains("outcome") != true, "\(expression)")
        }
    }
}
