package import TenonSDK

/// Errors, worded so that a model can put a wrong query right.
extension SQLiteError {
    /// SQLite's way to write what other engines have a function or a keyword for.
    private static let idioms: [(words: Set<String>, advice: String)] = [
        (
            ["year", "month", "day", "dayofmonth", "hour", "minute", "extract", "date_part", "datepart", "monthname"],
            "For a part of a date d, write strftime('%Y', d) = '2024', with %m for the month, %d the day and %H the hour."
        ),
        (
            ["date_format", "to_char", "date_trunc", "trunc_date", "format_date"],
            "For the month of a date d, write strftime('%Y-%m', d)."
        ),
        (["dayofweek", "weekday", "dayname"], "For the weekday of a date d, write strftime('%w', d). '0' is Sunday."),
        (["quarter"], "For the quarter of a date d, write (strftime('%m', d) + 2) / 3."),
        (["week", "weekofyear"], "For the week of a date d, write strftime('%W', d)."),
        (
            ["datediff", "date_diff", "timestampdiff", "age"],
            "For the days from a to b, write julianday(b) - julianday(a)."
        ),
        (
            ["dateadd", "date_add", "date_sub", "adddate", "subdate", "add_months", "interval"],
            "To move a date d, write date(d, '-30 days') or date(d, '+1 month')."
        ),
        (["now", "getdate", "curdate", "sysdate", "today", "current_date"], "For today, write date('now')."),
        (["to_date", "str_to_date"], "Write a date as text, such as '2024-01-31'."),
    ]

    /// The error, with SQLite's own way to say what the query may have meant. `tables` describes what it can use.
    package func explained(for sql: SQLText, tables: () throws -> String) rethrows -> ToolFailure {
        let isAboutWording = ["no such", "ambiguous", "syntax", "incomplete", "unrecognized"].contains(
            where: message.contains)
        guard isAboutWording else { return ToolFailure(description) }
        // A word is a function before a bracket, and INTERVAL is a keyword before a value.
        let used = zip(sql.tokens, sql.tokens.dropFirst()).filter { token, next in
            token.word == "interval" ? next.isNumber || next.string != nil : next.text == "("
        }.map(\.0.word)
        let idioms = Self.idioms.filter { !$0.words.isDisjoint(with: used) }.map(\.advice)
        guard idioms.isEmpty else { return ToolFailure(([description] + idioms).joined(separator: " ")) }
        let quoted = missingColumn.flatMap { name in
            sql.tokens.contains { $0.content(between: "\"") == name } ? name : nil
        }
        let quotes = quoted.map { " If it is a value, write \(Value.text($0).literal)." } ?? ""
        return ToolFailure("\(description)\(quotes) Use only these tables and columns:\n\(try tables())")
    }
}
