extension ScalarSet {
    /// The set that `\p{name}` stands for: a general category or one of the common binary properties.
    init?(property name: String) {
        let name = String(name.split(separator: "=").last ?? "")
        if let test = Self.binaryProperties[name] {
            self.init(Self.runs { test($0.properties) }[true] ?? [])
            return
        }
        let code = Self.groupCodes[name] ?? name
        let members = Self.categories.filter { $0.name == name || (!code.isEmpty && $0.code.hasPrefix(code)) }
        guard !members.isEmpty else { return nil }
        self.init(members.flatMap { Self.categoryRanges[$0.category] ?? [] })
    }

    private static let categoryRanges = runs(of: \.properties.generalCategory)

    /// Every code point, grouped by `value`.
    private static func runs<Value: Hashable>(of value: (Unicode.Scalar) -> Value) -> [Value: [ClosedRange<UInt32>]] {
        var runs: [Value: [ClosedRange<UInt32>]] = [:]
        var start = UInt32(0)
        var current = value("\0")
        for point in 1...largest {
            guard let next = Unicode.Scalar(point).map(value), next != current else { continue }
            runs[current, default: []].append(start...point - 1)
            start = point
            current = next
        }
        runs[current, default: []].append(start...largest)
        return runs
    }

    private static let binaryProperties: [String: @Sendable (Unicode.Scalar.Properties) -> Bool] = [
        "Alphabetic": { $0.isAlphabetic }, "Lowercase": { $0.isLowercase }, "Uppercase": { $0.isUppercase },
        "White_Space": { $0.isWhitespace }, "Emoji": { $0.isEmoji }, "Emoji_Presentation": { $0.isEmojiPresentation },
        "Hex_Digit": { $0.isHexDigit }, "ID_Start": { $0.isIDStart }, "ID_Continue": { $0.isIDContinue },
        "Ideographic": { $0.isIdeographic },
    ]

    private static let groupCodes: [String: String] = [
        "Letter": "L", "Mark": "M", "Number": "N", "Punctuation": "P", "Symbol": "S", "Separator": "Z", "Other": "C",
        "digit": "Nd",
    ]

    private static let categories: [(code: String, name: String, category: Unicode.GeneralCategory)] = [
        ("Lu", "Uppercase_Letter", .uppercaseLetter), ("Ll", "Lowercase_Letter", .lowercaseLetter),
        ("Lt", "Titlecase_Letter", .titlecaseLetter), ("Lm", "Modifier_Letter", .modifierLetter),
        ("Lo", "Other_Letter", .otherLetter), ("Mn", "Nonspacing_Mark", .nonspacingMark),
        ("Mc", "Spacing_Mark", .spacingMark), ("Me", "Enclosing_Mark", .enclosingMark),
        ("Nd", "Decimal_Number", .decimalNumber), ("Nl", "Letter_Number", .letterNumber),
        ("No", "Other_Number", .otherNumber), ("Pc", "Connector_Punctuation", .connectorPunctuation),
        ("Pd", "Dash_Punctuation", .dashPunctuation), ("Ps", "Open_Punctuation", .openPunctuation),
        ("Pe", "Close_Punctuation", .closePunctuation), ("Pi", "Initial_Punctuation", .initialPunctuation),
        ("Pf", "Final_Punctuation", .finalPunctuation), ("Po", "Other_Punctuation", .otherPunctuation),
        ("Sm", "Math_Symbol", .mathSymbol), ("Sc", "Currency_Symbol", .currencySymbol),
        ("Sk", "Modifier_Symbol", .modifierSymbol), ("So", "Other_Symbol", .otherSymbol),
        ("Zs", "Space_Separator", .spaceSeparator), ("Zl", "Line_Separator", .lineSeparator),
        ("Zp", "Paragraph_Separator", .paragraphSeparator), ("Cc", "Control", .control), ("Cf", "Format", .format),
        ("Cs", "Surrogate", .surrogate), ("Co", "Private_Use", .privateUse), ("Cn", "Unassigned", .unassigned),
    ]
}
