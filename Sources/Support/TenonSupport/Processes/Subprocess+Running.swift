import Glibc

extension Subprocess {
    /// What a program left behind.
    package struct Outcome: Sendable {
        package let termination: Termination
        package let output: [UInt8]
        package let errors: String

        package var succeeded: Bool { termination == .exited(0) }
        package var lines: [Substring] { String(decoding: output, as: UTF8.self).split(separator: "\n") }
    }

    /// Runs a program to its end, and collects at most `limit` bytes of what it prints. Cancelling stops it.
    ///
    /// `start` starts it with the three standard streams that it is given.
    package static func run(input: [UInt8] = [], limit: Int, start: ([File]) throws -> Subprocess) async throws
        -> Outcome
    {
        let source = try File.inMemory(input)
        func launch() throws -> (Subprocess, [File]) {
            let pipes = try [File.pipe(), File.pipe()]
            return (try start([source] + pipes.map(\.writer)), pipes.map(\.reader))
        }
        let (process, readers) = try launch()
        let outcome = try await withTaskCancellationHandler {
            try await offPool { try process.collect(from: readers, limit: limit) }
        } onCancel: {
            process.send(signal: SIGKILL)
        }
        try Task.checkCancellation()
        return outcome
    }

    /// Blocks while it reads standard output and error, and then reaps the process.
    package func collect(from readers: [File], limit: Int) throws(TenonError) -> Outcome {
        var texts: [[UInt8]] = readers.map { _ in [] }
        var waiting = readers.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
        var isTooLong: Bool { texts.reduce(0) { $0 + $1.count } > limit }
        while waiting.contains(where: { $0.fd >= 0 }), !isTooLong {
            // A daemon that a build left behind may hold the pipes open for ever.
            let wasOver = hasEnded
            if poll(&waiting, nfds_t(waiting.count), wasOver ? 0 : 100) == 0, wasOver { break }
            for index in waiting.indices where waiting[index].revents != 0 {
                let bytes = (try? readers[index].read(upTo: 1 << 16)) ?? []
                if bytes.isEmpty { waiting[index].fd = -1 } else { texts[index] += bytes }
            }
        }
        if isTooLong { send(signal: SIGKILL) }
        let termination = wait()
        guard !isTooLong else {
            throw TenonError(
                .limitExceeded, "The program printed more than the limit of \(limit >> 20) MB, and was stopped.")
        }
        return Outcome(
            termination: termination, output: texts[0],
            errors: String(decoding: texts.dropFirst().joined(), as: UTF8.self))
    }

    private var hasEnded: Bool {
        var details = siginfo_t()
        return waitid(P_PID, id_t(id), &details, WEXITED | WNOWAIT | WNOHANG) == 0 && details.si_signo != 0
    }
}
