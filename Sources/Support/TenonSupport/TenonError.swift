public import FoundationEssentials
import Glibc

/// A failure in something that Tenon was given or depends on: a file, a model, a plugin, a schema.
///
/// Its ``message`` names what failed, the cause and, where there is one, the remedy.
public struct TenonError: LocalizedError, Hashable, CustomStringConvertible {
    /// The kind of failure. Each module declares the codes that it uses, and more may be added.
    public struct Code: RawRepresentable, Hashable, Sendable {
        /// The code as `tenon --json` prints it, in snake case.
        public let rawValue: String

        /// Creates a code from its printed form.
        public init(rawValue: String) { self.rawValue = rawValue }

        /// A file or folder could not be read or written.
        public static let fileAccess: Self = Self(rawValue: "file_access")
        /// A file or value is not in the form that it should have.
        public static let invalidInput: Self = Self(rawValue: "invalid_input")
        /// Input is larger or deeper than a stated limit.
        public static let limitExceeded: Self = Self(rawValue: "limit_exceeded")
        /// The command line is wrong, which has an exit status of its own.
        package static let usage: Self = Self(rawValue: "usage")
    }

    /// The kind of failure.
    public let code: Code
    /// What went wrong, as sentences for a person.
    public let message: String

    package init(_ code: Code, _ message: String) {
        self.code = code
        self.message = message
    }

    /// Reports a failed system call, as in "Cannot read notes.txt: No such file or directory."
    package init(cannot action: String, errno number: Int32 = errno) {
        let remedy = number == ENOSPC || number == EDQUOT ? " Free some space and try again." : ""
        self.init(.fileAccess, "Cannot \(action): \(String(cString: strerror(number))).\(remedy)")
    }

    /// The message.
    public var description: String { message }
    /// The message.
    public var errorDescription: String? { message }
}
