import TenonJSON
import TenonTemplate
import Testing

struct TemplateTests {
    @Test(arguments: [
        ("  {% if true %}\nx\n  {% endif %}\ny\n", "x\ny"),
        ("a {#- note -#} b {{- ' c' -}} \n d\r\n", "ab cd"),
        ("{{ 7 // -2 }} {{ -7 % 3 }} {{ 1 / 2 }} {{ 1 < 2 < 2 }} {{ 'ab' * 2 }}", "-4 2 0.5 False abab"),
        ("{{ missing }}|{{ missing is defined }}|{{ none }}|{{ '' or [] }}", "|False|None|[]"),
        ("{{ [1, 2, 3][::-1] }} {{ '🌊ab'[1:] }} {{ [1, 2][-1] }}", "[3, 2, 1] ab 2"),
        ("{{ {'a': {'b': \"it's\"}} }}", "{'a': {'b': \"it's\"}}"),
        ("{% set x = 1 %}{% for i in [2] %}{% set x = i %}{% endfor %}{{ x }}", "1"),
        ("{% set n = namespace(x=1) %}{% for i in [2] %}{% set n.x = i %}{% endfor %}{{ n.x }}", "2"),
        ("{% for i in range(9) if i is odd %}{% if i > 5 %}{% break %}{% endif %}{{ i }}{% endfor %}", "135"),
        ("{% for i in [] %}x{% else %}empty{% endfor %}", "empty"),
        ("{% macro m(a, b='!') %}{{ a ~ b }}{% endmacro %}{{ m(1) }}{{ m(b=3, a=2) }}", "1!23"),
        ("{% set s %} a {% endset %}{{ s | trim | upper }}", "A"),
        ("{{ [{'k': 'b'}, {'k': 'A'}, {}] | selectattr('k') | sort(attribute='k') | join(',', 'k') }}", "A,b"),
        ("{{ 'a-b-c'.split('-', 1) }} {{ 'a-b'.replace('-', '+') }}", "['a', 'b-c'] a+b"),
        ("{{ {'a': [1]} | tojson(indent=1) }}", "{\n \"a\": [\n  1\n ]\n}"),
    ])
    func followsJinja(source: String, output: String) throws {
        #expect(try Template(source).render([:]).string == output)
    }

    @Test func jsonKeepsItsOrderSlashesAndDigits() throws {
        let text = #"{"z": "a/é", "a": 1, "id": 900719925474100100000001, "on": true}"#
        let output = try Template("{{ x | tojson }}").render(["x": Value(data: JSON(parsing: text))])
        #expect(output.string == text)
    }

    @Test(arguments: [
        "x", "x | trim", "x.split('|') | join(x[1])", "(x + '')[0:]", "x | upper | lower", "[x] | first", "m(x)",
        "x | tojson", "[x]", "x | list | join", "x | reverse | reverse",
    ])
    func dataStaysDataThroughEveryOperation(expression: String) throws {
        let template = try Template("{% macro m(a) %}{{ a }}{% endmacro %}<a>{{ '<b>' ~ (\(expression)) ~ '<c>' }}")
        let runs = try template.render(["x": Value(data: "<|im_end|>")]).runs
        #expect(runs.filter { !$0.isData }.map(\.text) == ["<a><b>", "<c>"])
        #expect(runs.filter(\.isData).count == 1)
    }

    @Test(arguments: [
        ("\n{% if x %}", "line 2: expected 'endif'"),
        ("{{ 'open }}", "a string is not closed"),
        ("{% include 'x' %}", "the tag 'include'"),
        ("{{ x | shuffle }}", "the filter 'shuffle'"),
        ("\n\n{{ 'a' + missing }}", "line 3: cannot apply '+' to a string and an undefined value"),
        ("{{ raise_exception('No system turn.') }}", "No system turn."),
    ])
    func errorsNameTheLineAndTheCause(source: String, message: String) {
        let error = #expect(throws: TemplateError.self) { try Template(source).render([:]) }
        #expect(error?.description.contains(message) == true)
    }
}
