import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

struct CallTests {
    @Test func everyKindOfValueCrossesIntoCAndBack() async throws {
        let sample = try await Sample()
        let plugin = try await Plugin(sample.manifest.path)
        let calls: [(String, JSON, String)] = [
            ("negate", ["value": 127], "-127"),
            ("echo64", ["value": JSON(UInt64.max)], "18446744073709551615"),
            ("mix", ["flag": true, "fraction": JSON(0.5), "huge": -1000], "3999998999.5"),
            ("halve", ["value": JSON(0.2)], "0.1"),
            ("maybe", ["present": true], "here"),
            ("maybe", ["present": false], "null"),
            ("total", ["values": [2_147_483_647, 3]], "2147483650"),
            ("total", ["values": []], "0"),
            ("reverse", ["values": [1, -2, 3]], "[3, -2, 1]"),
            ("divide", ["dividend": 17, "divisor": 5], #"{"quotient": 3, "rest": 2}"#),
            ("repeat", ["letter": "z", "times": 8], "zzzzzzzz"),
            ("invert", ["input": "00fF0a"], "ff00f5"),
            (
                "heavier", ["item": ["tag": -1, "weight": 2, "x": 3, "y": 4], "extra": JSON(0.5)],
                #"{"tag": -1, "weight": 2.5, "x": 4, "y": 3}"#
            ),
            ("next_colour", ["current": "red"], "green"),
            ("next_colour", ["current": "blue"], "7"),
            ("check", ["code": 0], "Done."),
        ]
        for (tool, arguments, output) in calls {
            #expect(try await plugin.output(tool, arguments) == output, "\(tool)")
        }
    }

    @Test func whatCCannotTakeOrReportsAsFailureIsAnError() async throws {
        let sample = try await Sample()
        let plugin = try await Plugin(sample.manifest.path)
        let calls: [(String, JSON, String)] = [
            ("negate", ["value": 300], "at most 127"),
            ("echo64", ["value": -1], "at least 0"),
            ("halve", ["value": JSON(1e300)], "value must be within"),
            ("mix", ["flag": true, "fraction": 1, "huge": 1, "large": 1], "not valid"),
            ("shout", ["text": "a\0b"], "without NUL"),
            ("total", ["values": .array(Array(repeating: 1, count: 256))], "255"),
            ("invert", ["input": "abc"], "not valid"),
            ("next_colour", ["current": "pink"], "not valid"),
            ("repeat", ["letter": "z", "times": 9], "gave 9 as the length of text, which holds 8"),
            ("check", ["code": 1], "check failed with status 1: jammed"),
            ("check", ["code": 2], "check failed with status 2: out of paper"),
            ("check", ["code": 3], "check failed with status 3."),
            ("close", [:], "Bad file descriptor"),
            ("divide", ["dividend": 1, "divisor": 0], "crashed"),
        ]
        for (tool, arguments, words) in calls {
            let failure = try await plugin.failure(tool, arguments)
            #expect(failure?.contains(words) == true, "\(tool): \(failure ?? "succeeded")")
        }
    }

    @Test func aResultIsFreedOnceByItsNamedFunction() async throws {
        let sample = try await Sample()
        let plugin = try await Plugin(sample.manifest.path)
        #expect(try await plugin.output("shout", ["text": "café"]) == "CAFé")
        #expect(try await plugin.output("released") == "1")
    }

    @Test func aContextIsOpenedFromSettingsAndClosed() async throws {
        let sample = try await Sample()
        let log = EventLog()
        var options = Plugin.Options(configuration: ["start": "40"])
        options.onEvent = log.record
        let plugin = try await Plugin(sample.manifest.path, options: options)
        #expect(try await plugin.output("add", ["amount": 1]) == "41")
        #expect(try await plugin.output("add", ["amount": 1]) == "42")
        await plugin.close()
        #expect(log.messages(.printed) == ["closed at 42"])

        let error = await #expect(throws: TenonError.self) {
            try await Plugin(sample.manifest.path, options: .init(configuration: ["start": "-1"]))
        }
        #expect(error?.message.contains("the start is negative") == true)
    }

    @Test func callsTakeTurnsEvenAcrossSessionsOfOneProcess() async throws {
        let sample = try await Sample()
        let outputs = try await withThrowingTaskGroup { group in
            for _ in 0..<4 {
                let plugin = try await Plugin(sample.manifest.path, options: .init(isolation: .inProcess))
                for _ in 0..<5 { group.addTask { try await plugin.output("overlap") } }
            }
            return try await group.reduce(into: Set<String>()) { $0.insert($1) }
        }
        #expect(outputs == ["1"])
    }

    @Test func libmIsBundled() async throws {
        try await PluginFixture.buildBundled()
        let libm = try await Plugin("libm")
        #expect(try await libm.output("hypot", ["x": 3, "y": 4]) == "5")
        #expect(try await libm.output("log", ["x": 0]) == "-inf")
    }
}
