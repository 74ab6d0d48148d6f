import Tenon

let assistant = TripAssistant(calculator: try await Plugin("calculator"), skills: SkillActivations())
let session = LanguageModelSession(profile: assistant)

for prompt in ["Plan 4 nights in Porto, in a hotel at 85 euros a night.", "Remind me which city I am going to."] {
    print("> \(prompt)")
    print(try await session.respond(to: prompt).content)
}

print("\nThe history now starts:")
print(session.transcript.history.first?.description ?? "")
