import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// Declares the C entry point of a plugin, and hands the macro's arguments to `PluginExport` as they are.
enum ExportPluginMacro: DeclarationMacro {
    static func expansion(
        of node: some FreestandingMacroExpansionSyntax, in context: some MacroExpansionContext
    ) throws -> [DeclSyntax] {
        guard context.lexicalContext.isEmpty else {
            throw misuse("put #exportPlugin at the top level of a file", at: node)
        }
        let start = node.trailingClosure.map { " \($0.trimmed)" } ?? ""
        return [
            """
            @_cdecl("tenon_plugin_v1")
            public func tenon_plugin_v1() -> UnsafeRawPointer {
                enum Once {
                    static let export = TenonSDK.PluginExport(\(node.arguments))\(raw: start)
                }
                return Once.export.table
            }
            """
        ]
    }
}
