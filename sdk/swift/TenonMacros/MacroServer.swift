@_spi(PluginMessage) import SwiftCompilerPluginMessageHandling
import SwiftSyntaxMacros

/// The compiler plugin's entry point. The toolchain ships SwiftSyntax without the module that usually supplies it.
@main
struct MacroServer: PluginProvider {
    private static var macros: [any Macro.Type] {
        [ExportPluginMacro.self, GenerableMacro.self, GuideMacro.self, SessionPropertyEntryMacro.self]
    }

    static func main() throws {
        try CompilerPluginMessageListener(connection: StandardIOMessageConnection(), provider: MacroServer()).main()
    }

    func resolveMacro(moduleName: String, typeName: String) throws -> any Macro.Type {
        guard let macro = Self.macros.first(where: { "\($0)" == typeName }) else {
            throw MacroExpansionErrorMessage("\(moduleName) has no macro named \(typeName)")
        }
        return macro
    }
}
