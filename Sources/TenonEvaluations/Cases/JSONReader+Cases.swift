import TenonJSON
import TenonSupport

extension JSONReader {
    /// Text, for which a number will do.
    func label() throws(TenonError) -> String {
        if let number = json.number { number.description } else { try string() }
    }

    /// The elements of an array, or a lone value as the only one.
    func oneOrMore() throws(TenonError) -> [JSONReader] {
        guard json.array?.isEmpty != true else { throw fault("must not be empty.") }
        return json.array == nil ? [self] : try elements()
    }
}
