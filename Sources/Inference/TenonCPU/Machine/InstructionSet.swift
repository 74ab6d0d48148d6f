import CTenonKernels
import TenonSupport

/// A family of vector instructions that the kernels are compiled for.
package enum InstructionSet: String, CaseIterable, Sendable {
    case avx512, avx2, neon, portable

    /// Those that this processor has, fastest first.
    package static let supported: [InstructionSet] = allCases.filter { $0.kernels != nil }

    var kernels: Kernels? {
        switch self {
        case .avx512: tenon_avx512_kernels()?.pointee
        case .avx2: tenon_avx2_kernels()?.pointee
        case .neon: tenon_neon_kernels()?.pointee
        case .portable: tenon_portable_kernels()?.pointee
        }
    }

    func requiredKernels() throws -> Kernels {
        guard let kernels else {
            throw TenonError(.invalidInput, "This processor does not have the \(self) instructions.")
        }
        return kernels
    }
}

typealias Kernels = tenon_kernels
