import FoundationEssentials
import Glibc
import TenonSupport

extension TextFile {
    /// Reads the file that an operand names, or standard input for `-`.
    init(operand: String) async throws {
        self = try await offPool {
            operand == "-"
                ? try TextFile(File(adopting: dup(STDIN_FILENO), name: "standard input"))
                : try TextFile(URL(filePath: operand))
        }
    }
}
