/// The ways in which a model starts a call in the middle of its words. An answer ends at any of them.
enum CallMarkup {
    static func spellings(for toolNames: [String]) -> [String] {
        ["<tool_call>", "<tool_response>", "<function="]
            + toolNames.flatMap { name in
                [
                    "Call: \(name)", "Action: \(name)", "\(name) {\"", "\(name)({\"", "{\"name\": \"\(name)\"",
                    "{\"name\":\"\(name)\"",
                ]
            }
    }
}
