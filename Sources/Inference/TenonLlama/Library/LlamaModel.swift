#if Llama
    import CLlama
    import FoundationEssentials
    import TenonGGUF
    import TenonSupport

    /// Weights that libllama has loaded, on a GPU as far as there is one. The library only reads them.
    final class LlamaModel: @unchecked Sendable {
        let pointer: OpaquePointer

        init(_ file: GGUFFile) throws {
            let (loaded, cause) = Backend.shared.calling {
                [Self.noSpacePrefix, llama_model_kv_override()].withUnsafeBufferPointer { overrides in
                    var parameters = llama_model_default_params()
                    parameters.kv_overrides = overrides.baseAddress
                    parameters.n_gpu_layers = Backend.shared.hasGPU ? .max - 1 : 0
                    return llama_model_load_from_file(file.url.path, parameters)
                }
            }
            guard let loaded else {
                guard !cause.contains(/(?i)out of memory|OutOf\w*Memory|(?:failed|unable) to allocate/) else {
                    throw TenonError(
                        .limitExceeded,
                        """
                        \(file.url.path) does not fit in the memory of \(Backend.shared.hasGPU ? "the GPU" : "this machine"): \(cause). \
                        Choose a smaller file, or `--engine llama-server`, which puts on a GPU only the layers that fit.
                        """)
                }
                throw TenonError(
                    .invalidModel,
                    "llama.cpp cannot load \(file.url.path): \(cause). Check the file, or install a newer llama.cpp.")
            }
            pointer = loaded
            guard llama_model_has_decoder(pointer), !llama_model_has_encoder(pointer),
                llama_vocab_type(vocabulary) != LLAMA_VOCAB_TYPE_NONE
            else { throw TenonError(.unsupportedModel, "\(file.url.path) is not a chat model. Choose another.") }
        }

        deinit { llama_model_free(pointer) }

        var vocabulary: OpaquePointer? { llama_model_get_vocab(pointer) }
        var trainedContextLength: Int { Int(llama_model_n_ctx_train(pointer)) }

        /// How far back the sliding-window layers look, or zero if there are none.
        var window: Int { Int(llama_model_n_swa(pointer)) }

        /// Whether some layers fold all earlier tokens into one state, which cannot be cut back.
        var isRecurrent: Bool { llama_model_is_recurrent(pointer) || llama_model_is_hybrid(pointer) }

        /// What plain attention takes, which is an estimate for other designs.
        var stateBytesPerToken: Int {
            let heads = Int(llama_model_n_head(pointer))
            let headSize = Int(llama_model_n_embd(pointer)) / max(heads, 1)
            return max(1, 4 * Int(llama_model_n_layer(pointer)) * Int(llama_model_n_head_kv(pointer)) * headSize)
        }

        /// A prompt is encoded in many pieces, and SentencePiece would put a space before each.
        private static var noSpacePrefix: llama_model_kv_override {
            var override = llama_model_kv_override()
            override.tag = LLAMA_KV_OVERRIDE_TYPE_BOOL
            override.val_bool = false
            withUnsafeMutableBytes(of: &override.key) { $0.copyBytes(from: "tokenizer.ggml.add_space_prefix".utf8) }
            return override
        }
    }
#endif
