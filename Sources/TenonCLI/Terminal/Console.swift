import Glibc
import Synchronization
import TenonJSON
import TenonSupport

/// The command's two outputs: results on standard output, and everything else on standard error.
///
/// Models and tools write much of what is shown, so a terminal never gets their control characters raw.
enum Console {
    enum Style: String {
        case plain = ""
        case dim = "2"
        case bold = "1"
        case success = "32"
        case failure = "31"
        case call = "36"
    }

    /// Whether a person is watching standard error.
    static let isLive: Bool = isatty(STDERR_FILENO) == 1 && getenv("TERM").map { String(cString: $0) } != "dumb"
    static let hasTerminalInput: Bool = isatty(STDIN_FILENO) == 1

    /// The real standard output. Descriptor 1 leads to standard error, so that nothing a library prints gets among the results.
    static let output: File = {
        let results = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)
        dup2(STDERR_FILENO, STDOUT_FILENO)
        return File(adopting: results, name: "standard output")
    }()

    static let hasTerminalOutput: Bool = isatty(output.descriptor) == 1

    private static let usesColor: Bool = isLive && getenv("NO_COLOR") == nil
    private static let errors = File(adopting: STDERR_FILENO, name: "standard error")
    /// When the current progress was last shown, if there is any. The lock also keeps lines whole.
    private static let progressShown = Mutex<ContinuousClock.Instant?>(nil)

    /// Whether a pipe or a file has bytes waiting on standard input.
    static var hasUnreadInput: Bool {
        var count: Int32 = 0
        return !hasTerminalInput && ioctl(STDIN_FILENO, UInt(FIONREAD), &count) == 0 && count > 0
    }

    /// Reads standard input to its end.
    static func readInput() async throws -> String {
        try await offPool { try TextFile(File(adopting: dup(STDIN_FILENO), name: "standard input")).text }
    }

    /// Writes a result. The command ends, as failed, if that is impossible.
    static func print(_ text: String, terminator: String = "\n") {
        progressShown.withLock { shown in
            clearProgress(&shown)
            do {
                try output.write((hasTerminalOutput ? text.showingControls : text) + terminator)
            } catch {
                // A reader that has seen enough, such as `head`, needs no explanation.
                if errno != EPIPE { try? errors.write("tenon: \(error)\n") }
                _exit(ExitStatus.failed.rawValue)
            }
        }
    }

    static func print(json: JSON) { print(json.text(.spaced)) }

    /// Writes a line that is not a result.
    static func note(_ text: String, style: Style = .plain, terminator: String = "\n") {
        let safe = text.showingControls
        progressShown.withLock { shown in
            clearProgress(&shown)
            try? errors.write(
                (usesColor && style != .plain ? "\u{1B}[\(style.rawValue)m\(safe)\u{1B}[0m" : safe) + terminator)
        }
    }

    /// Shows how far long work has come: on one line that the next output replaces or, in a log, every few seconds.
    static func progress(_ text: String) {
        progressShown.withLock { shown in
            if let shown, .now - shown < (isLive ? .milliseconds(100) : .seconds(5)) { return }
            shown = .now
            try? errors.write(isLive ? "\r\u{1B}[K\(text.showingControls.prefix(79))" : "\(text.showingControls)\n")
        }
    }

    private static func clearProgress(_ shown: inout ContinuousClock.Instant?) {
        if shown.take() != nil, isLive { try? errors.write("\r\u{1B}[K") }
    }
}

extension String {
    /// The text with every character that could command a terminal, or reorder a line, written as a JSON escape.
    fileprivate var showingControls: String {
        var safe = String.UnicodeScalarView()
        for scalar in replacing("\r\n", with: "\n").unicodeScalars {
            switch scalar.value {
            case 0...8, 0x0B...0x1F, 0x7F...0x9F, 0x202A...0x202E, 0x2066...0x2069:
                safe += "\\u\(String(scalar.value | 0x10000, radix: 16).dropFirst())".unicodeScalars
            default:
                safe.append(scalar)
            }
        }
        return String(safe)
    }
}
