import TenonSchema
import Testing

struct PatternTests {
    @Test(arguments: [
        ("[0-9]", "ab1", "abc"), ("^(?!-)[a-z-]+$", "a-b", "-ab"), (#"^\S+$"#, "é", "a b"), ("^a$", "a", "a\n"),
        (#"(?<=\$)\d"#, "$5", "5"), (#"\bcat\b"#, "a cat", "cats"), (#"^\p{Lu}\p{Ll}+$"#, "Élan", "élan"),
        (#"^[\w-.]+$"#, "a-.", "a,"), ("^a{,2}$", "a{,2}", "aa"), (#"^\uD83C\uDF0A$"#, "🌊", "x"),
        ("(?i)^[^a]b$", "xB", "Ab"), ("^.{2,1000000}$", "ab", "a"), (#"^(?=.*\d)(?=.*[a-z]).{3}$"#, "a1!", "ab!"),
    ])
    func searches(source: String, matching: String, other: String) throws {
        let pattern = try Pattern(source)
        #expect(pattern.isFound(in: matching))
        #expect(!pattern.isFound(in: other))
    }

    @Test func nestedQuantifiersDoNotBacktrack() throws {
        #expect(try !Pattern("(a+)+$").isFound(in: String(repeating: "a", count: 100_000) + "!"))
    }

    @Test(arguments: ["(", ")", "[a", "*", "a{2,1}", "[z-a]", "\\", #"(a)\1"#, #"\p{Nope}"#, "((a{999}){999}){999}"])
    func refuses(source: String) {
        #expect(throws: Pattern.Fault.self) { try Pattern(source) }
    }
}
