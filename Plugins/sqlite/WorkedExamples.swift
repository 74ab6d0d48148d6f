import TenonSDK

extension [WorkedExample] {
    /// They are about the tables boats(id, name, built, owner_id) and owners(id, name, town).
    static let sqlite: [WorkedExample] = [
        example(
            "Which boats from before 1990 belong to someone in Wick?",
            thought: "The year is in boats.built and the town in owners.town, so I must join them by owner_id.",
            sql: """
                SELECT boats.name FROM boats JOIN owners ON owners.id = boats.owner_id \
                WHERE boats.built < 1990 AND owners.town = 'Wick'
                """, output: "name\nPetrel\nSkua", answer: "Petrel and Skua."),
        example(
            "Who has the most boats?", thought: "I must count boats for each of owners.name, and take the first.",
            sql: """
                SELECT owners.name, count(*) FROM owners JOIN boats ON boats.owner_id = owners.id \
                GROUP BY owners.id ORDER BY count(*) DESC LIMIT 1
                """, output: "name | count(*)\nMoira | 4", answer: "Moira, with 4 boats."),
    ]

    private static func example(_ prompt: String, thought: String, sql: String, output: String, answer: String)
        -> WorkedExample
    {
        let step = WorkedExample.Step(
            thought: thought, tool: "query", arguments: GeneratedContent(properties: ["sql": sql]), output: output)
        return WorkedExample(prompt, steps: [step], thought: "The result is what was asked for.", answer: answer)
    }
}
