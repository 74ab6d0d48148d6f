import TenonJSON
import TenonSchema

extension Compiler {
    func numberRule(for conjunction: Conjunction) -> NumberRule? {
        let isInteger = !conjunction.types.contains(.fraction)
        let excluded = conjunction.excludedValues.compactMap(\.number)
        let excludedSteps = conjunction.excludedSteps + (conjunction.types.contains(.integer) ? [] : [NumberRule.one])
        if conjunction.minimum == nil, conjunction.maximum == nil, conjunction.steps.isEmpty, excludedSteps.isEmpty,
            excluded.isEmpty
        {
            return isInteger ? .anyInteger : .anyNumber
        }
        var low = max(conjunction.minimum ?? .min, NumberRule.grid.lowerBound)
        let end = min(conjunction.maximum ?? .max, NumberRule.grid.upperBound) + 1
        var ranges: [ClosedRange<NumberRule.Units>] = []
        let holes: [NumberRule.Units] = excluded.map(\.gridPoints).filter { $0.below == $0.above }.map(\.below)
        for hole in holes.sorted() + [end] where low <= hole && hole <= end {
            if low < hole { ranges.append(low...hole - 1) }
            low = hole + 1
        }
        let rule = NumberRule(
            ranges: ranges, steps: conjunction.steps, excludedSteps: excludedSteps, isInteger: isInteger)
        return rule.first(in: NumberRule.grid) == nil ? nil : rule
    }

    func textRule(for conjunction: Conjunction) -> TextRule? {
        if conjunction.isPlain { return .anyText }
        let formats = conjunction.texts.compactMap { text in
            if case .format(let format) = text.keyword, !text.isNegated { format } else { nil }
        }
        return textRule(for: language(of: conjunction), example: formats.first?.example)
    }

    func textRule(for language: Language, example: String? = nil) -> TextRule? {
        let rule = TextRule(language, example: example)
        if rule.ignoresMinimum { widen("minLength is too large to be masked together with the pattern") }
        return rule.isEmpty ? nil : rule
    }

    /// The strings that meet `conjunction`.
    func language(of conjunction: Conjunction) -> Language {
        var language: Language = .anyText.limited(to: conjunction.lengths)
        if case let excluded = conjunction.excludedValues.compactMap(\.string), !excluded.isEmpty {
            language = language.intersection(Language(DFA(words: excluded).complement))
        }
        for (keyword, isNegated, origin) in conjunction.texts {
            let part: Language =
                switch keyword {
                case .pattern(let pattern): self.language(of: pattern)
                case .format(let format): Language(format)
                default: .anyText
                }
            let wasExact = language.excess == nil
            language = language.intersection(isNegated ? part.complement : part)
            if wasExact, let excess = language.excess { widen("the pattern \(excess)", at: origin) }
        }
        return language
    }

    func language(of pattern: Pattern) -> Language {
        let language = patterns[ExactText(pattern.source)] ?? Language(pattern)
        patterns[ExactText(pattern.source)] = language
        return language
    }

    /// The forms of exactly these values.
    func forms(listing values: [JSON], allowsFractions: Bool) -> [Shape.Form] {
        func shape(of value: JSON) -> Shape.ID {
            add(Shape(origin: origin, forms: self.forms(listing: [value], allowsFractions: false)))
        }
        var forms = [Shape.Form]()
        var texts = [String]()
        var points = Set<NumberRule.Units>()
        var isInteger = !allowsFractions
        for value in values {
            switch value {
            case .string(let text):
                texts.append(text)
            case .number(let number) where number.gridPoints.below == number.gridPoints.above:
                points.insert(number.gridPoints.below)
                isInteger = isInteger && number.exactly(Int128.self)?.description == number.description
            case .array(let items):
                let counts = Counts(min: items.count, max: items.count)
                forms.append(.array(ArrayRule(prefix: items.map(shape), rest: Shape.none, counts: counts)))
            case .object(let object):
                let members = object.map {
                    ObjectRule.Member(name: $0.key, value: shape(of: $0.value), isRequired: true)
                }
                forms.append(.object(ObjectRule(members) { _ in [] }))
            default:
                forms.append(Shape.Form(value))
            }
        }
        if !texts.isEmpty { forms.append(.text(TextRule(Language(DFA(words: texts))))) }
        if !points.isEmpty {
            forms.append(.number(NumberRule(ranges: points.sorted().map { $0...$0 }, isInteger: isInteger)))
        }
        return forms
    }
}
