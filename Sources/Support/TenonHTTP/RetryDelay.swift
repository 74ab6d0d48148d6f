import Foundation

/// How long to wait before a request is sent again.
package enum RetryDelay {
    /// A server that asks for more than this is not waited for.
    package static let longest: Double = 60

    /// Doubles from half a second, with some chance so that many clients do not return together.
    package static func backOff(afterAttempt attempt: Int) -> Double {
        0.5 * Double(1 << min(attempt, 4)) * .random(in: 0.75...1)
    }

    /// Whether a status tells of a failure that may pass.
    package static func isTransient(_ status: Int) -> Bool { [408, 429, 500, 502, 503, 504, 529].contains(status) }

    /// The seconds that `Retry-After` asks for, as a number or as a date, or else until a spent `RateLimit` is renewed.
    package static func requested(by response: HTTPResponse) -> Double? {
        let renewal = response.status == 429 ? response.headers["RateLimit"]?.firstMatch(of: /;\s*t=([0-9]+)/)?.1 : nil
        guard let value = response.headers["Retry-After"] ?? renewal.map(String.init) else { return nil }
        let seconds: Double? = Double(value) ?? date(from: value)?.timeIntervalSinceNow
        return seconds.flatMap { $0.isFinite ? max($0, 0) : nil }
    }

    private static func date(from text: String) -> Date? {
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
        return formatter.date(from: text)
    }
}
