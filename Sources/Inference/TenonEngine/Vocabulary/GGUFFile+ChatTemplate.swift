package import TenonGGUF

extension GGUFFile {
    /// The chat template, preferring the one for tools where a model has several.
    package func chatTemplate() throws -> String? {
        try optional("tokenizer.chat_template.tool_use", \.string) ?? optional("tokenizer.chat_template", \.string)
    }
}
