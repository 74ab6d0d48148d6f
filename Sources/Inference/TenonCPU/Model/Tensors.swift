import CTenonKernels
import TenonEngine
import TenonGGUF

/// A file's tensors, checked against an architecture's slots. They point into the mapped file, which this keeps open.
///
/// The kernels trust every size, so this is what stands between them and a hostile file.
struct Tensors {
    typealias Vector = UnsafePointer<Float>

    private let file: GGUFFile

    init(_ file: GGUFFile, slots: [TensorSlot], headSize: Int) throws {
        guard headSize.isMultiple(of: 16) else { throw file.unsupported("heads of size \(headSize)") }
        if let extra = Set(file.tensors.keys).subtracting(slots.map(\.name)).min() {
            throw file.unsupported("the tensor \(extra.quoted)")
        }
        for slot in slots {
            guard let tensor = file.tensors[slot.name] else {
                if slot.isRequired { throw file.invalid("the tensor '\(slot.name)' is missing") }
                continue
            }
            guard tensor.shape == slot.shape else {
                throw file.invalid("the tensor '\(slot.name)' has the shape \(tensor.shape) instead of \(slot.shape)")
            }
            guard slot.isQuantized ? CPUEngine.matrixTypes.contains(tensor.type) : tensor.type == .f32 else {
                throw file.unsupported("weights of the type \(tensor.type)")
            }
            guard !slot.isQuantized || slot.shape[0].isMultiple(of: 32) else {
                throw file.unsupported("rows of \(slot.shape[0]) weights")
            }
        }
        self.file = file
    }

    func optionalVector(_ name: String) -> Vector? {
        file.tensors[name]?.bytes.baseAddress?.assumingMemoryBound(to: Float.self)
    }

    func vector(_ name: String, _ part: String = "weight") throws -> Vector {
        guard let vector = optionalVector("\(name).\(part)") else { throw file.invalid("\(name) is missing") }
        return vector
    }

    func matrix(_ name: String) throws -> Matrix {
        guard let tensor = file.tensors["\(name).weight"], let start = tensor.bytes.baseAddress else {
            throw file.invalid("\(name) is missing")
        }
        return Matrix(
            bytes: start.assumingMemoryBound(to: UInt8.self), type: tensor.type.rawValue, rows: tensor.shape[1],
            columns: tensor.shape[0], row_bytes: tensor.bytes.count / tensor.shape[1])
    }
}
