import Foundation
import PluginTestSupport
import TenonAuthoring
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSupport
import TestSupport
import Testing

struct HeaderTests {
    private func binder(for sample: Sample, pairs: [String] = [], outputs: [String] = []) -> HeaderBinder {
        var binder = HeaderBinder(header: Repository.fixture("sample.h").path, library: sample.library.path)
        binder.annotations =
            pairs.compactMap { .init($0, isPair: true) } + outputs.compactMap { .init($0, isPair: false) }
        return binder
    }

    @Test func aHeaderBecomesWorkingTools() async throws {
        let sample = try await Sample()
        let draft = try await binder(
            for: sample, pairs: ["total.values=count", "input=count", "output=room", "text=room"],
            outputs: ["quotient", "divide.rest"]
        ).draft()
        let plugin = try await sample.plugin(#require(draft.manifest).text())
        #expect(try await plugin.output("echo64", ["value": JSON(UInt64.max)]) == "18446744073709551615")
        #expect(try await plugin.failure("negate8", ["value": 300])?.contains("at most 127") == true)
        #expect(try await plugin.output("total", ["values": [1, 2, 3]]) == "6")
        #expect(try await plugin.output("invert", ["input": "A"]) == "be")
        #expect(try await plugin.output("next_colour", ["current": "GREEN"]) == "BLUE")
        #expect(try await plugin.output("divide", ["dividend": 7, "divisor": 2]) == #"{"quotient": 3, "rest": 1}"#)
        #expect(
            try await plugin.output("heavier", ["item": ["tag": 1, "weight": 2, "x": 3, "y": 4], "extra": 1])
                == #"{"tag": 1, "weight": 3, "x": 4, "y": 3}"#)
        let negate = try plugin.manifest.tool(named: "negate8")
        #expect(negate.description == "Negates a small number.")
        #expect(negate.parameters.json["properties"]?["value"]?["description"] == "The number.")
    }

    @Test func whatCannotBeBoundIsListedWithItsReason() async throws {
        let sample = try await Sample()
        let reasons = Dictionary(uniqueKeysWithValues: try await binder(for: sample).draft().skipped)
        let expected = [
            "sum_all": "variable number", "each": "callback", "whole": "union", "one": "header alone",
            "total": "--pair total.values=count", "divide": "--out divide.quotient",
        ]
        for (function, words) in expected { #expect(reasons[function]?.contains(words) == true, "\(function)") }
        #expect(reasons["halve"] == nil && reasons["counter_add"] == nil)
    }

    @Test func aMisspeltFunctionOrAnnotationIsRefused() async throws {
        let sample = try await Sample()
        var named = binder(for: sample)
        named.functions = ["halfe"]
        let misnamed = await #expect(throws: TenonError.self) { try await named.draft() }
        #expect(misnamed?.message.contains("Did you mean 'halve'?") == true)
        let mispaired = await #expect(throws: TenonError.self) {
            try await binder(for: sample, pairs: ["total.values=size"]).draft()
        }
        #expect(mispaired?.message.contains("That function has values, count.") == true)
    }

    @Test(.enabled(if: URL(filePath: "/usr/include/zlib.h").exists, "zlib's header is not installed."))
    func zlibNeedsOneAnnotation() async throws {
        var binder = HeaderBinder(header: "zlib.h", library: "z")
        binder.functions = ["zlibVersion", "crc32"]
        binder.annotations = [try #require(.init("crc32.buf=len", isPair: true))]
        let scratch = try ScratchFolder()
        let zlib = try await Plugin(
            scratch.write(#require(try await binder.draft().manifest).text(), to: "z.json").path)
        #expect(try await zlib.output("zlibVersion").hasPrefix("1."))
        #expect(try await zlib.output("crc32", ["crc": 0, "buf": "123456789"]) == "\(0xCBF4_3926)")
    }

    @Test func mathsFunctionsAreFoundInTheHeadersThatItIncludes() async throws {
        let manifest = try #require(try await HeaderBinder(header: "math.h", library: "libm.so.6").draft().manifest)
        let scratch = try ScratchFolder()
        let libm = try await Plugin(scratch.write(manifest.text(), to: "libm.json").path)
        #expect(try await libm.output("hypot", ["x": 5, "y": 12]) == "13")
        #expect(try await libm.output("lround", ["x": JSON(-2.5)]) == "-3")
    }
}
