import TenonEngine
import TenonGGUF

/// How one kind of model goes from a checkpoint into a GGUF file.
struct Blueprint: Sendable {
    var metadata: [String: GGUFValue]
    let slots: [TensorSlot]
    /// What each part of a GGUF tensor's name is called in the checkpoint.
    let spellings: [Substring: Substring]
    let headSize: Int
    /// The endings of the names of tensors that do not bear on the output.
    let spareTensors: [String]
    /// The parts of the names of tensors whose rows, paired half a head apart in the checkpoint, become neighbours.
    var interleavedTensors: [String] = []
    /// Llama 3's rope scaling, which becomes a tensor.
    var ropeDivisors: [Float]?
}
