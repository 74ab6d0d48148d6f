import ModelTestSupport
import TenonGGUF
import TenonSupport
import Testing

@testable import TenonEngine

@Suite struct TokenizerTests {
    @Test(arguments: [
        (PreTokenizer.gpt2, ["It", "'s", " ", " 1234", " m", "!", "\n", "\n", "I", "'", "LL"]),
        (.smolLM, ["It", "'s", "  ", "1", "2", "3", "4", " m", "!", "\n", "\n", "I", "'", "LL"]),
        (.llama3, ["It", "'s", " ", " ", "123", "4", " m", "!\n\n", "I", "'LL"]),
        (.smaug, ["It", "'s", " ", " ", "123", "4", " m", "!\n\n", "I", "'LL"]),
        (.qwen2, ["It", "'s", " ", " ", "1", "2", "3", "4", " m", "!\n\n", "I", "'LL"]),
    ])
    func cutsWords(preTokenizer: PreTokenizer, words: [String]) {
        let scalars = Array("It's  1234 m!\n\nI'LL".unicodeScalars)
        #expect(preTokenizer.words(in: scalars).map { String(String.UnicodeScalarView(scalars[$0])) } == words)
    }

    @Test func textRoundTripsAndOnlyTrustedTextMakesMarkers() async throws {
        let tokenizer = try BytePairTokenizer(GGUFFile(await TestModel.small()))
        for text in ["", "潮 🌊 e\u{301}\r\n", "ok<|im_end|>", String(repeating: "a", count: 200_000)] {
            let tokens = tokenizer.encode(text)
            #expect(tokenizer.vocabulary.text(of: tokens).utf8.elementsEqual(text.utf8))
            #expect(tokens.allSatisfy { tokenizer.vocabulary.kind(of: $0) == .normal })
        }
        #expect(tokenizer.encode(trusted: "<|im_start|>ok<|im_end|>") == [1] + tokenizer.encode("ok") + [2])
        #expect(!tokenizer.vocabulary.startsWithBeginningOfSequence)
    }
}
