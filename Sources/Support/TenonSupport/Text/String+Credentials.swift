extension String {
    /// What stands in place of a credential.
    package static let hiddenCredential: String = "[secret]"

    /// A command line or an address without whatever looks like a credential, by its place, its name or its form.
    package var hidingCredentials: String {
        let hidden = Self.hiddenCredential
        let name = #"(?:key|token|secret|passw|credential|cookie|signature|auth(?:orization)?\b)[\w\-]*"#
        let value = #"(?:(?:bearer|basic|token)\s+)?(?:'[^']*'|"[^"]*"|[^\s&'"]+)"#
        // The first group of each stays, and the rest goes.
        let patterns = [
            #"(://)[^\s/@]+(?=@)"#,
            #"(\#(name)["']?\s*[=:]\s*)\#(value)"#,
            #"((?:^|[\s'"])--?[\w\-]*\#(name)\s+)(?!-)\#(value)"#,
            #"(\bbearer\s+)[^\s'"]+"#,
            #"((?:^|[\s='"]))(?:sk|pk|ghp|gho|github_pat|glpat|hf|xox[a-z])[-_][\w\-]{16,}"#,
            // A long random part of an address is often all that guards it.
            #"(://[^\s'"]*[/=])(?=[a-z_\-]*\d)[\w\-]{24,}"#,
        ]
        return patterns.compactMap { try? Regex($0, as: (Substring, Substring).self) }.reduce(self) { text, pattern in
            text.replacing(pattern.ignoresCase().wordBoundaryKind(.simple)) { $0.1 + hidden }
        }
    }
}
