@_exported public import Foundation
@_exported public import TenonLocal
@_exported public import TenonPlugins
@_exported public import TenonRemote
@_exported public import TenonSession
@_exported public import TenonUtilities
