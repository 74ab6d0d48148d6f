import Foundation
import TenonJSON
import TenonSupport
import TenonTemplate
import TestSupport
import Testing

struct HostileTemplateTests {
    private static let limits = {
        var limits = Template.Limits()
        limits.allocation = 1 << 20
        limits.time = .milliseconds(500)
        return limits
    }()

    private static func growing(_ start: String, by step: String) -> String {
        "{% set n = namespace(x=\(start)) %}{% for i in range(9999) %}{% set n.x = \(step) %}{% endfor %}{{ n.x }}"
    }

    private static let runaways = [
        "{% set r = range(9999) %}{% for a in r %}{% for b in r %}{% for c in r %}{% endfor %}{% endfor %}{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        growing("'x'", by: "n.x + n.x"), growing("[]", by: "[n.x, n.x]"), growing("[]", by: "[n.x]"),
        growing("'\"'", by: "n.x | tojson"), growing("'xx'", by: "n.x.replace('x', n.x)"),
        growing("2", by: "n.x * n.x"),
        "{{ 'x' * 9223372036854775807 }}", "{{ range(9223372036854775807) }}", "{{ [1] | tojson(indent=999999999) }}",
        "{{ " + String(repeating: "(", count: 99_999), "{{ x" + String(repeating: "|d", count: 99_999) + "}}",
        String(repeating: "{% if x %}", count: 9999), String(repeating: "x", count: 2 << 20),
    ]

    @Test(arguments: runaways.indices)
    func runawayTemplatesAreRefused(index: Int) {
        #expect(throws: TemplateError.self) { try Template(Self.runaways[index], limits: Self.limits).render([:]) }
    }

    /// Passes by not crashing or hanging. `TENON_FUZZ_ROUNDS` makes the run longer.
    @Test func mutatedTemplatesRenderOrFailCleanly() throws {
        let rounds = ProcessInfo.processInfo.environment["TENON_FUZZ_ROUNDS"].flatMap(Int.init) ?? 300
        let seeds = try Self.seeds()
        let variables = [
            "messages": Value(data: [["role": "user", "content": "Tide?"], ["role": "tool", "content": "3 m"]]),
            "tools": Value(data: [["function": ["name": "tide", "description": "Tide.", "parameters": [:]]]]),
        ]
        var random = SeededGenerator(seed: 1)
        var rendered = 0
        for round in 0..<rounds {
            var words = seeds[round % seeds.count].split(separator: " ").map(String.init)
            for _ in 0..<Int.random(in: 1...3, using: &random) {
                let place = Int.random(in: words.indices, using: &random)
                let word = (Bool.random(using: &random) ? words : Self.splices).randomElement(using: &random) ?? ""
                words[place] = Bool.random(using: &random) ? word : words[place] + word
            }
            let source = words.joined(separator: " ")
            if (try? Template(source, limits: Self.limits).render(variables)) != nil { rendered += 1 }
        }
        #expect(
            (rounds / 50..<rounds).contains(rendered), "The mutations must reach both the interpreter and its errors.")
    }

    private static let splices = [
        "{{", "%}", "'", "\\", "(", "[::-9223372036854775807]", "[-9223372036854775807 - 1:]", "* 9223372036854775807",
        "// 0", "// -1", "% -1", "| int", "| sort", "| map('map', 'list')", "| indent(64)", ".split('')", "| tojson",
        "| dictsort", "| last", "0", "none", "loop", "(0 - 9223372036854775807 - 1)", "('inf' | float)", "{% break %}",
    ]

    private static func seeds() throws -> [String] {
        let own = """
            {% set n = namespace( x = 1 ) %} {% for m in messages if m.role %} {{ m.content [ 1 : ] ~ n.x * 2 }}
            {{ range( 3 , 9 , 2 ) | join( '-' ) }} {{ m | tojson( indent = 2 ) }} {{ 7 // 2 % 3 }} {% endfor %}
            """
        let folder = Repository.shared.appending(path: "reference/templates")
        let names = ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted()
        return try names.filter { $0.hasSuffix(".jinja") }.flatMap {
            [own, try TextFile(folder.appending(path: $0)).text]
        }
            + [own]
    }
}
