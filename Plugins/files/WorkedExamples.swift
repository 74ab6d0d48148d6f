import TenonSDK

extension [WorkedExample] {
    /// Each starts with the lookup, as a real turn does. Those that change things come last, as they may be left out.
    static let files: [WorkedExample] = [
        example(
            "What do I pay to moor the boat?",
            found: """
                [boat/insurance.txt:1]
                The boat is insured for 240 a year.

                [boat/harbour.md:12, under "Fees"]
                Crane: 55 a lift. Berth: 38 a week.
                """,
            thought: "The user asks about mooring. The background gives that, a berth, as 38 a week.",
            answer: "A berth costs 38 a week."),
        example(
            "And for a winter space ashore?",
            found: "[boat/harbour.md:12, under \"Fees\"]\nCrane: 55 a lift. Berth: 38 a week.",
            .init(
                thought: "The background has a crane and a berth, but no winter space. I will search once more.",
                tool: "search_files", arguments: GeneratedContent(properties: ["query": "boat storage yard"]),
                output: "[boat/harbour.md:20]\nThe yard is shut on Sundays."),
            thought: "The result has no such price either, so I must say that I could not find it.",
            answer: "I could not find the price of a winter space in your files."),
        example(
            "How much diesel did we buy in May 2019?",
            found: """
                [boat/fuel.csv]
                Table fuel, 212 rows:
                - bought TEXT: '2018-01-04' to '2019-11-30'
                - kind TEXT: 'Diesel', 'Oil'
                - "Litres taken" INTEGER: 2 to 90
                """,
            .init(
                thought: "The background only describes the table, so I must query its rows.", tool: "query_csv",
                arguments: GeneratedContent(properties: [
                    "path": "boat/fuel.csv",
                    "sql": "SELECT sum([Litres taken]) FROM csv WHERE kind = 'Diesel' AND bought LIKE '2019-05%'",
                ]), output: "sum([Litres taken])\n164"),
            thought: "The result, 164, is what was asked for.", answer: "You bought 164 litres of diesel."),
        example(
            "The crane now costs 60. Put that right.",
            found: "[boat/harbour.md:12, under \"Fees\"]\nCrane: 55 a lift. Berth: 38 a week.",
            .init(
                thought: "The background shows that it is in boat/harbour.md, so I must revise that file.",
                tool: "revise_file",
                arguments: GeneratedContent(properties: [
                    "path": "boat/harbour.md", "request": "Change the crane's fee to 60.",
                ]),
                output:
                    "Changed boat/harbour.md:\n-Crane: 55 a lift. Berth: 38 a week.\n+Crane: 60 a lift. Berth: 38 a week."
            ),
            thought: "The result shows the change, so the task is done.",
            answer: "I changed the crane's fee to 60 in boat/harbour.md."),
    ]

    private static func example(
        _ prompt: String, found: String, _ steps: WorkedExample.Step..., thought: String, answer: String
    ) -> WorkedExample {
        let lookup = WorkedExample.Step(
            tool: "search_files", arguments: GeneratedContent(properties: ["query": prompt]), output: found)
        return WorkedExample(prompt, steps: [lookup] + steps, thought: thought, answer: answer)
    }
}
