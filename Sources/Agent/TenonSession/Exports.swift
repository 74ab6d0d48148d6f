@_exported public import TenonSDK
@_exported public import TenonSupport
