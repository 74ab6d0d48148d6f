/// The YAML header of a model's README, of which only the languages matter here.
struct ModelCard {
    /// Codes such as "en", from a single value, a bracketed list or a list of lines.
    let languages: [String]

    init(_ text: String) {
        let lines: [Substring] = text.prefix(1 << 16).split(separator: "\n")
        let header = lines.first == "---" ? lines.dropFirst().prefix { $0 != "---" } : []
        let field = header.drop { !$0.hasPrefix("language:") }
        let items = field.dropFirst().prefix { $0.hasPrefix("-") || $0.hasPrefix(" ") }
        languages = (field.prefix(1).map { $0.dropFirst("language:".count) } + items)
            .flatMap { $0.prefix { $0 != "#" }.matches(of: /[A-Za-z][A-Za-z-]*/) }.map { String($0.0) }
    }
}
