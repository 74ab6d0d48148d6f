import Dispatch
import Glibc
import Synchronization
import TenonAgents
import TenonPlugins
import TenonSupport

/// Reads what a person types: with editing and history through libedit, or plainly where that is not installed.
enum LineEditor {
    enum Input: Sendable, Equatable {
        case line(String)
        /// Ctrl-C.
        case interrupted
        case ended
    }

    /// Reading blocks, and only one question can be on the screen at a time.
    private static let queue = DispatchQueue(label: "tenon.input")
    private static let isPasting = Atomic<Bool>(false)
    private static let libedit: Libedit? = Console.hasTerminalInput && Console.isLive ? Libedit() : nil

    /// Reads a line or, if lines are pasted, all of them.
    static func readBlock(prompt: String) async -> Input {
        var input = await read(prompt: prompt)
        while case .line(let start) = input, isPasting.load(ordering: .relaxed) {
            let next = await read(prompt: "… ")
            guard case .line(let line) = next else { return next == .ended ? input : next }
            input = .line(start + "\n" + line)
        }
        return input
    }

    /// Notes whether more followed a line's end at once, which nobody can type.
    fileprivate static func noteLineEnd() {
        var input = pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)
        isPasting.store(Console.hasTerminalInput && poll(&input, 1, 2) > 0, ordering: .relaxed)
    }

    /// Shows a prompt and waits for a line. If the task is cancelled, the terminal is restored and the input has ended.
    static func read(prompt: String) async -> Input {
        let modes: TerminalModes? = Console.hasTerminalInput ? TerminalModes() : nil
        let (inputs, sink) = AsyncStream<Input>.makeStream()
        queue.async { sink.yield(libedit?.read(prompt: prompt) ?? readPlainly(prompt: prompt)) }
        for await input in inputs { return input }
        modes?.apply()
        return .ended
    }

    /// Whether there is a terminal to put a question on.
    static var canAsk: Bool { Console.hasTerminalInput && isatty(STDERR_FILENO) == 1 }

    /// Asks a question that only "y" or "yes" agrees to. Returns `nil` if there is no terminal to ask on.
    static func confirm(_ question: String, about subject: String, offersAlways: Bool) async throws -> Answer? {
        guard canAsk else { return nil }
        if !subject.isEmpty { Console.note(subject, style: .bold) }
        // What was typed before the question appeared is no answer to it.
        tcflush(STDIN_FILENO, TCIFLUSH)
        switch await read(prompt: "\(question) \(offersAlways ? "(a: always in this conversation) " : "")[y/N] ") {
        case .line(let line):
            let word = line.lowercased().filter { !$0.isWhitespace }
            return ["y", "yes"].contains(word) ? .yes : offersAlways && ["a", "always"].contains(word) ? .always : .no
        case .interrupted: throw CancellationError()
        case .ended: return .no
        }
    }

    /// Lets the arrow keys recall a line. History is never written to disk.
    static func remember(_ line: String) { queue.async { libedit?.remember(line) } }

    private static func readPlainly(prompt: String) -> Input {
        if Console.hasTerminalInput { Console.note(prompt, terminator: "") }
        defer { noteLineEnd() }
        return readLine().map(Input.line) ?? .ended
    }
}

private struct TerminalModes {
    var modes = termios()

    init() { tcgetattr(STDIN_FILENO, &modes) }

    func apply() { _ = withUnsafePointer(to: modes) { tcsetattr(STDIN_FILENO, TCSANOW, $0) } }
}

/// libedit's readline interface. It is loaded when first needed, so that no other command depends on it.
private struct Libedit: Sendable {
    private typealias Stream = UnsafeMutablePointer<FILE>?
    private typealias ReadLine = @Sendable @convention(c) (UnsafePointer<CChar>) -> UnsafeMutablePointer<CChar>?
    private typealias AddHistory = @Sendable @convention(c) (UnsafePointer<CChar>) -> Int32
    private typealias ReadKey = @convention(c) (Stream) -> Int32

    private static let wasInterrupted = Atomic<Bool>(false)

    private let readLine: ReadLine
    private let addHistory: AddHistory

    init?() {
        guard let library = ["libedit.so.2", "libedit.so.0"].lazy.compactMap({ try? DynamicLibrary($0) }).first,
            let readLine = library.function("readline", as: ReadLine.self),
            let addHistory = library.function("add_history", as: AddHistory.self)
        else { return nil }
        self.readLine = readLine
        self.addHistory = addHistory
        setlocale(LC_CTYPE, "C.UTF-8")
        library.variable("rl_catch_signals", as: Int32.self)?.pointee = 0
        library.variable("rl_inhibit_completion", as: Int32.self)?.pointee = 1
        library.variable("rl_getc_function", as: ReadKey.self)?.pointee = { _ in Libedit.key() }
    }

    func read(prompt: String) -> LineEditor.Input {
        guard let line = readLine(prompt) else { return .ended }
        defer { free(line) }
        return Self.wasInterrupted.exchange(false, ordering: .relaxed) ? .interrupted : .line(String(cString: line))
    }

    func remember(_ line: String) { _ = addHistory(line) }

    /// Reads one character, with Ctrl-C as a key that ends the line. libedit restores the terminal after the line.
    private static func key() -> Int32 {
        var terminal = TerminalModes()
        terminal.modes.c_lflag &= ~tcflag_t(ISIG)
        terminal.apply()
        var bytes: [UInt8] = [0]
        guard Glibc.read(STDIN_FILENO, &bytes[0], 1) == 1 else { return EOF }
        for _ in 1..<max((~bytes[0]).leadingZeroBitCount, 1) {
            var next: UInt8 = 0
            if Glibc.read(STDIN_FILENO, &next, 1) == 1 { bytes.append(next) }
        }
        if bytes == [0x0A] || bytes == [0x0D] { LineEditor.noteLineEnd() }
        guard bytes != [0x03] else {
            wasInterrupted.store(true, ordering: .relaxed)
            return 0x0A
        }
        return Int32(String(decoding: bytes, as: UTF8.self).unicodeScalars.first?.value ?? 0)
    }
}
