import SwiftDiagnostics
import SwiftSyntax
import SwiftSyntaxMacros

/// A compile error at `node`. The message says what to write instead.
func misuse(_ message: String, at node: some SyntaxProtocol) -> DiagnosticsError {
    DiagnosticsError(diagnostics: [Diagnostic(node: node, message: MacroExpansionErrorMessage(message))])
}
