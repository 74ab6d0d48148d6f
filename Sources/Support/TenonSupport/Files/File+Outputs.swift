package import FoundationEssentials
import Glibc

/// Files that the user names for a command's output.
extension File {
    /// Throws if an output could not be written, or would replace one of `inputs`. It changes nothing.
    package static func checkOutput(_ url: URL, isNot inputs: [URL] = []) throws(TenonError) {
        let target = url.resolvingSymlinksInPath()
        if inputs.contains(where: { $0.resolvingSymlinksInPath().path == target.path }) {
            throw TenonError(.invalidInput, "\(url.path) is already used by this command. Name another file to write.")
        }
        guard !url.isFolder else { throw TenonError(cannot: "write \(url.path)", errno: EISDIR) }
        guard access(isStream(url) ? url.path : target.deletingLastPathComponent().path, W_OK) == 0 else {
            throw TenonError(cannot: "write \(url.path)")
        }
    }

    /// Throws if a path names a device, a pipe or the like, where something must be read back later.
    package static func refuseSpecialFile(at url: URL) throws(TenonError) {
        guard isStream(url) else { return }
        throw TenonError(.invalidInput, "\(url.path) is not an ordinary file. Name one that is.")
    }

    /// Whether a path names something that is written into, and must never be replaced.
    static func isStream(_ url: URL) -> Bool {
        var status = stat()
        return stat(url.path, &status) == 0 && ![S_IFREG, S_IFDIR].contains(status.st_mode & S_IFMT)
    }

    /// Opens a device or a pipe. A pipe that nobody reads is an error, where it could be a wait without end.
    static func stream(_ url: URL) throws(TenonError) -> File {
        let file = try File(url, flags: O_WRONLY | O_NONBLOCK | O_NOCTTY)
        _ = fcntl(file.descriptor, F_SETFL, O_WRONLY)
        return file
    }
}
