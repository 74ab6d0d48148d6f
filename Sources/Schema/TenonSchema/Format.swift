/// The values of `format` that are checked. Each is a pattern, so that the validator and the masks agree.
package enum Format: String, CaseIterable, Sendable {
    case date, time, duration, email, hostname, ipv4, ipv6, uri, uuid
    case dateTime = "date-time"
    case uriReference = "uri-reference"

    package var example: String {
        switch self {
        case .date: "2025-01-31"
        case .time: "09:30:00Z"
        case .dateTime: "2025-01-31T09:30:00Z"
        case .duration: "P1DT2H30M"
        case .email: "name@example.com"
        case .hostname: "www.example.com"
        case .ipv4: "192.0.2.1"
        case .ipv6: "2001:db8::1"
        case .uri: "https://example.com/page"
        case .uriReference: "../page#top"
        case .uuid: "123e4567-e89b-12d3-a456-426614174000"
        }
    }

    package func pattern() throws(Pattern.Fault) -> Pattern {
        try Pattern("^(?:\(source))$", maxLength: self == .hostname ? 253 : .max)
    }

    private var source: String {
        switch self {
        case .date: Calendar.date
        case .time: Calendar.time
        case .dateTime: "\(Calendar.date)[Tt]\(Calendar.time)"
        case .duration: Calendar.duration
        case .email: Network.email
        case .hostname: #"\#(Network.label)(\.\#(Network.label))*"#
        case .ipv4: Network.ipv4
        case .ipv6: Network.ipv6
        case .uri: Network.uri
        case .uriReference: "\(Network.uri)|\(Network.relativeReference)"
        case .uuid: "\(Network.hex){8}(-\(Network.hex){4}){3}-\(Network.hex){12}"
        }
    }
}

/// RFC 3339, less the year 0000 and leap seconds, which the date libraries that tools use refuse.
private enum Calendar {
    static let year: String = #"([1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])"#
    static let multipleOfFour: String = "(0[48]|[2468][048]|[13579][26])"
    static let leapDay: String = #"(\d\d\#(multipleOfFour)|\#(multipleOfFour)00)-02-29"#
    static let day: String = #"((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"#
    static let date: String = "(\(year)-\(day)|\(leapDay))"
    static let minute: String = #"([01]\d|2[0-3]):[0-5]\d"#
    static let time: String = #"\#(minute):[0-5]\d(\.\d+)?([Zz]|[+-]\#(minute))"#
    static let hours: String = #"T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)"#
    static let duration: String = #"P((\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)(\#(hours))?|\#(hours)|\d+W)"#
}

/// RFC 1123 for host names, RFC 5321 for mailboxes and RFC 3986 for the rest.
private enum Network {
    static let hex: String = "[0-9A-Fa-f]"
    static let label: String = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
    static let octet: String = #"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"#
    static let ipv4: String = #"\#(octet)(\.\#(octet)){3}"#

    static let ipv6: String = {
        let group = "\(hex){1,4}"
        let last = "(\(group):\(group)|\(ipv4))"
        let tails: [String] = (0...5).reversed().map { "(\(group):){\($0)}\(last)" } + [group, ""]
        let shortened: [String] = tails.enumerated().map { room, tail in
            (room == 0 ? "" : "((\(group):){0,\(room - 1)}\(group))?") + "::" + tail
        }
        return "((\(group):){6}\(last)|\(shortened.joined(separator: "|")))"
    }()

    static let email: String = {
        let atom = #"[\w!#$%&'*+/=?^`{|}~-]+"#
        let name = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?"
        return
            #"(\#(atom)(\.\#(atom))*|"([ !#-\[\]-~]|\\[ -~])*")@(\#(name)(\.\#(name))*|\[(\#(ipv4)|IPv6:\#(ipv6))\])"#
    }()

    static let uri: String = "[A-Za-z][A-Za-z0-9+.-]*:\(location(firstSegmentAllows: ":@"))"
    static let relativeReference: String = location(firstSegmentAllows: "@")

    private static func character(or others: String) -> String { #"([\w.~!$&'()*+,;=\#(others)-]|%\#(hex){2})"# }

    private static func location(firstSegmentAllows others: String) -> String {
        let path = "(/\(character(or: ":@/"))*)?"
        let authority = #"(\#(character(or: ":"))*@)?(\[\#(ipv6)\]|\#(character(or: ""))*)(:\d*)?"#
        let query = "\(character(or: ":@/?"))*"
        return "(//\(authority)\(path)|/(\(character(or: ":@"))+\(path))?|\(character(or: others))+\(path))?"
            + "(\\?\(query))?(#\(query))?"
    }
}
