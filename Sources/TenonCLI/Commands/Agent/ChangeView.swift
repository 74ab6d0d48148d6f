import Foundation
import TenonAgents
import TenonSession

/// Shows changes on standard error: before they are approved, once they are made, and when they are reverted.
enum ChangeView {
    /// Asks the user about a call. No preview is worked out where there is nobody to see it.
    @Sendable static func ask(about call: LanguageModelSession.PendingCall) async throws -> Answer? {
        guard LineEditor.canAsk else { return nil }
        let preview = try await call.preview()
        show(call.toolCall, preview: preview, isRepeat: call.isRepeat, under: "\(call.toolName) would change things:")
        return try await LineEditor.confirm("Allow \(call.toolName)?", about: "", offersAlways: !call.isRepeat)
    }

    /// What a turn had done when it stopped, and how to go on.
    static func show(_ failed: FailedTurn) {
        for line in failed.account { Console.note(line) }
        if let call = failed.pending {
            let isRepeat = (failed.cause as? LanguageModelSession.Pause)?.isRepeat == true
            show(call.toolCall, preview: call.preview, isRepeat: isRepeat, under: "Waiting: \(call.toolCall.toolName)")
        }
        guard let file = failed.file else { return }
        Console.note(
            "To go on: tenon resume \(file.path.shellQuoted)" + (failed.pending == nil ? "" : " --approve, or --deny"))
    }

    /// `undo` is what the user would type to revert the changes.
    static func show(_ account: ChangeAccount, undo: String) {
        for line in account.lines { Console.note(line, style: account.leftChangeUnmade ? .failure : .plain) }
        if account.changes.contains(where: \.canUndo) { Console.note("To revert: \(undo)", style: .dim) }
    }

    static func show(_ reversals: [ToolChange.Reversal]) {
        for reversal in reversals {
            Console.note(
                "\(reversal.succeeded ? "Reverted" : "Not reverted"): \(reversal.change.summary): \(reversal.message)",
                style: reversal.succeeded ? .plain : .failure)
        }
    }

    /// The preview or else the arguments are shown whole, since one can only agree to what one has seen.
    private static func show(_ call: Transcript.ToolCall, preview: ToolPreview?, isRepeat: Bool, under title: String) {
        Console.note(preview == nil ? "\(title) \(call.arguments.jsonString)" : title, style: .bold)
        if let preview {
            let text = preview.text.trimmingCharacters(in: .newlines).replacing("\r\n", with: "\n")
            for line in text.split(separator: "\n", omittingEmptySubsequences: false) {
                Console.note(String(line), style: preview.isDiff ? style(ofDiffLine: line) : .plain)
            }
        }
        if isRepeat { Console.note("The same call was made earlier in this turn, or may have been.", style: .failure) }
    }

    private static func style(ofDiffLine line: Substring) -> Console.Style {
        switch line.unicodeScalars.first {
        case "+": .success
        case "-": .failure
        case "@": .call
        default: .plain
        }
    }
}
