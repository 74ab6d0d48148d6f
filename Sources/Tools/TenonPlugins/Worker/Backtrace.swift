import CTenonWorker
import Foundation
import TenonSupport

/// The frames that a worker prints as it crashes, and the lines of the plugin's source that they stand for.
struct Backtrace {
    private static let mostFrames: Int = 64
    private static let mostPlaces: Int = 5

    private var frames: [(offset: String, file: String)] = []

    /// Keeps a printed line if it is a frame, and returns whether it was.
    mutating func take(_ line: String) -> Bool {
        guard line.hasPrefix(TENON_FRAME_PREFIX),
            let frame = line.dropFirst(TENON_FRAME_PREFIX.count).wholeMatch(of: /([0-9a-f]{1,16}) (.*)/)
        else { return false }
        if frames.count < Self.mostFrames { frames.append(("0x\(frame.1)", String(frame.2))) }
        return true
    }

    /// Continues "It crashed" with where, if the library has debug information. It blocks while `addr2line` runs.
    func places(in library: URL) -> String {
        let offsets = frames.filter { $0.file == library.path }.map(\.offset)
        guard !offsets.isEmpty, let tool = Subprocess.locate("llvm-addr2line") ?? Subprocess.locate("addr2line"),
            let lines = try? Self.run(tool, ["--inlines", "--exe=\(library.path)"] + offsets)
        else { return "" }
        let places = lines.compactMap { $0.firstMatch(of: /([^\/<>?]+:[1-9]\d*)(?: |$)/)?.1 }.removingDuplicates(
            by: \.self
        ).prefix(Self.mostPlaces)
        return places.isEmpty ? "" : " at " + places.joined(separator: ", called from ")
    }

    private static func run(_ tool: String, _ arguments: [String]) throws -> [Substring] {
        let pipe = try File.pipe()
        let process = try Subprocess(
            tool, arguments: [tool] + arguments, environment: [:], streams: [.empty(), pipe.writer, .empty()])
        return try process.collect(from: [pipe.reader], limit: 1 << 20).lines
    }
}
