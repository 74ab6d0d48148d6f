/// A date as a text gives it, which may be without its year.
struct CalendarDay: Hashable {
    /// English, French, German, Spanish, Italian and Portuguese.
    private static let monthNames: [String] = [
        "january jan janvier januar enero gennaio janeiro", "february feb février februar febrero febbraio fevereiro",
        "march mar mars märz marzo março", "april apr avril abril aprile", "may mai mayo maggio maio",
        "june jun juin juni junio giugno junho", "july jul juillet juli julio luglio julho", "august aug août agosto",
        "september sep sept septembre septiembre settembre setembro",
        "october oct octobre oktober octubre ottobre outubro",
        "november nov novembre noviembre novembro", "december dec décembre dezember diciembre dicembre dezembro",
    ]
    private static let months: [String: Int] = Dictionary(
        uniqueKeysWithValues: zip(1..., monthNames).flatMap { month, names in
            names.split(separator: " ").map { (String($0), month) }
        })
    private static let links: Set<Substring> = ["of", "the", "de"]

    let year: Int?
    let month: Int
    let day: Int

    init?(year: Int?, month: Int, day: Int) {
        guard (1...12).contains(month), (1...31).contains(day) else { return nil }
        (self.year, self.month, self.day) = (year, month, day)
    }

    /// The date in words that begin as `3rd of July 2025` or `July 3, 2025` does, and how many words it takes.
    static func written(atStartOf words: ArraySlice<Substring>) -> (day: CalendarDay, count: Int)? {
        let places = words.indices.prefix(5).filter { $0 == words.startIndex || !links.contains(words[$0]) }
        guard places.count >= 2 else { return nil }
        let (first, second) = (words[places[0]], words[places[1]])
        let (number, name) = first.first?.isDigit == true ? (first, second) : (second, first)
        let digits = number.prefix(while: \.isDigit)
        guard let day = Int(digits), ["", "st", "nd", "rd", "th", "er"].contains(number[digits.endIndex...]),
            name != "may", let month = months[name.lowercased()]
        else { return nil }
        let year = places.count > 2 && words[places[2]].count == 4 ? Int(words[places[2]]) : nil
        return CalendarDay(year: year, month: month, day: day).map {
            ($0, places[year == nil ? 1 : 2] - words.startIndex + 1)
        }
    }

    /// The dates that a word such as `2025-07-03T09:00` may stand for. `3/7/2025` has two.
    static func numeric(in word: Substring) -> [CalendarDay] {
        word.split { !$0.isDigit && !"-/.".contains($0) }.flatMap { part -> [CalendarDay] in
            let fields = part.split { !$0.isDigit }
            let numbers = fields.compactMap { Int($0) }
            guard numbers.count == 3 else { return [] }
            if fields[0].count == 4 {
                return [CalendarDay(year: numbers[0], month: numbers[1], day: numbers[2])].compactMap(\.self)
            }
            guard fields[2].count == 4 else { return [] }
            return [0, 1].compactMap { CalendarDay(year: numbers[2], month: numbers[$0], day: numbers[1 - $0]) }
        }
    }

    func matches(_ other: CalendarDay) -> Bool {
        month == other.month && day == other.day && (year == nil || other.year == nil || year == other.year)
    }
}
