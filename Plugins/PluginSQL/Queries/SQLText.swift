import CSQLite

/// A statement as its tokens, so that nothing in a string or a comment is taken for code.
package struct SQLText {
    package struct Token {
        /// The spaces and comments before it.
        let lead: Substring
        package let text: String

        /// A keyword, a symbol or a name without quotes, in lower case.
        package var word: String { text.lowercased() }

        package var isNumber: Bool {
            text.utf8.drop { $0 == UInt8(ascii: ".") }.first.map { 0x30...0x39 ~= $0 } == true
        }

        /// The content of a string.
        var string: String? { content(between: "'") }

        /// The name that this is, or would be if it were no keyword.
        package var name: String? {
            if text.hasPrefix("["), text.count > 1 { return String(text.dropFirst().dropLast()) }
            let isWord = text.first.map { $0.isLetter || $0 == "_" || !$0.isASCII } == true
            return content(between: "\"") ?? content(between: "`") ?? (isWord ? text : nil)
        }

        func content(between quote: Unicode.Scalar) -> String? {
            let scalars = text.unicodeScalars
            guard scalars.count > 1, scalars.first == quote else { return nil }
            return String(scalars.dropFirst().dropLast()).replacing("\(quote)\(quote)", with: "\(quote)")
        }
    }

    package let source: String
    package let tokens: [Token]

    package init(_ source: String) {
        let pattern =
            #/
            ( (?: \s | --[^\n]* | /\* [\s\S]*? (?: \*/ | \z ) )*+ )
            ( [xX]?' (?: [^'] | '' )*+ ' | " (?: [^"] | "" )*+ " | ` (?: [^`] | `` )*+ ` | \[ [^\]]* \]
            | (?: [0-9]+ \.? [0-9]* | \. [0-9]+ ) (?: [eE] [\-+]? [0-9]+ )? \w* | [\w$\u{80}-\u{10FFFF}]+
            | ->> | -> | \|\| | < [=><] | > [=>] | [!=] = | \S | \z )
            /#
        self.source = source
        tokens = source.matches(of: pattern.matchingSemantics(.unicodeScalar)).filter { !$0.2.isEmpty }
            .map { Token(lead: $0.1, text: String($0.2)) }
    }

    /// Whether any token could be this name.
    package func mentions(_ name: String) -> Bool {
        tokens.contains { $0.name?.lowercased() == name.lowercased() }
    }

    /// A copy in which tokens are spelled otherwise. It serves to check the statement, never to answer it.
    package func copy(_ spelling: (_ index: Int, Token) -> String) -> String {
        tokens.enumerated().map { $1.lead + spelling($0, $1) }.joined()
    }
}

extension String {
    /// The text as the name of a table or a column, in quotes only if it needs them.
    package var asSQLName: String {
        let isPlain =
            first?.isNumber == false && allSatisfy { $0.isLetter || $0.isNumber || $0 == "_" }
            && sqlite3_keyword_check(self, Int32(clamping: utf8.count)) == 0
        return isPlain ? self : "\"" + replacing("\"", with: "\"\"") + "\""
    }
}
