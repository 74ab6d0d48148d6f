public import Foundation
public import Observation
public import TenonLocal
public import TenonSession

/// The model on this machine, which a session uses unless it is given another.
///
/// It is the one that `TENON_MODEL` names, or else Tenon's default. The first request downloads it if need be.
public final class SystemLanguageModel: LanguageModel, Observable {
    /// The local model for general use, with no guardrails.
    public static let `default` = SystemLanguageModel()

    let local: LocalLanguageModel
    let useCase: UseCase
    let guardrails: Guardrails
    let download = ModelDownload()

    /// Sets the local model to a use.
    public convenience init(useCase: UseCase = .general, guardrails: Guardrails = .default) {
        self.init(LocalLanguageModel(configuration: .init()), useCase: useCase, guardrails: guardrails)
    }

    /// Sets a model of your choice to a use.
    public init(_ model: LocalLanguageModel, useCase: UseCase = .general, guardrails: Guardrails = .default) {
        local = model
        self.useCase = useCase
        self.guardrails = guardrails
    }

    /// What the model can do.
    public var capabilities: LanguageModelCapabilities { local.capabilities }

    /// The one configuration.
    public var executorConfiguration: Executor.Configuration { Executor.Configuration() }

    /// The most tokens in a request and its answer together.
    public var contextSize: Int { local.contextSize }

    /// The languages that the model's makers list for it. There are none if they list none, or before its download.
    public var supportedLanguages: Set<Locale.Language> { Set(local.languages.map(Locale.Language.init(identifier:))) }

    /// Whether the locale's language is among the supported ones, in any region.
    public func supportsLocale(_ locale: Locale = .current) -> Bool {
        supportedLanguages.contains { $0.languageCode == locale.language.languageCode }
    }
}
