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
            thought: #"The background says "Berth: 38 a week", which is what was asked for."#,
            answer: "A berth costs 38 a week."),
        example(
            "And for a winter space ashore?",
            found: "[boat/harbour.md:12, under \"Fees\"]\nCrane: 55 a lift. Berth: 38 a week.",
            .init(
                thought: "The background says nothing of a winter space, so I will search once more.",
                tool: "search_files", arguments: GeneratedContent(properties: ["query": "boat storage yard"]),
                output: "[boat/harbour.md:20]\nThe yard is shut on Sundays."),
            thought: "The result has no such price either, so I must say that I could not find it.",
            answer: "I could not find the price of a winter space in your files."),
        example(
            "Which sail is the newest?",
            found: """
                [boat/sails.json:1]
                [{"sail": "jib", "made": 2011}, {"sail": "main", "made": 2018}]
                """,
            thought: #"The background says "main", "made": 2018, and the jib is older. That is what was asked for."#,
            answer: "The main, from 2018."),
        example(
            "Is the flare gun on my packing list?", found: "[boat/safety.md:4]\nFire a flare gun downwind.",
            .init(
                thought: "The background says nothing of a packing list, so I must look for such a file.",
                tool: "list_files", arguments: GeneratedContent(properties: [:]), output: "boat/\npacking.txt"),
            .init(
                thought: "The result shows packing.txt, so I must read it.", tool: "read_file",
                arguments: GeneratedContent(properties: ["path": "packing.txt"]), output: "Charts\nFlares"),
            thought: "The result has flares, but no gun.", answer: "No, it lists only charts and flares."),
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
                thought: "The background says only which columns fuel.csv has, so I must query its rows.",
                tool: "query_csv",
                arguments: GeneratedContent(properties: [
                    "path": "boat/fuel.csv",
                    "sql": "SELECT sum([Litres taken]) FROM csv WHERE kind = 'Diesel' AND bought LIKE '2019-05%'",
                ]), output: "sum([Litres taken])\n164"),
            thought: "The result, 164, is what was asked for.", answer: "You bought 164 litres of diesel."),
        example(
            "The crane now costs 60. Put that right.",
            found: "[boat/harbour.md:12, under \"Fees\"]\nCrane: 55 a lift. Berth: 38 a week.",
            .init(
                thought: #"The background says "Crane: 55 a lift" in boat/harbour.md, so I must revise that file."#,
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
