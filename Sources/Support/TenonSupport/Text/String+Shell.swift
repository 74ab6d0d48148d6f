extension String {
    /// The text as one word of a shell command that a person may paste.
    package var shellQuoted: String {
        let isPlain = allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-+=.,:/@".contains($0)) }
        if isPlain, !isEmpty { return self }
        return "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
    }
}
