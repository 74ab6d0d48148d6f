@_exported public import FoundationModels
