import CFFI
import Glibc
import TenonSupport

/// A C function with a signature that is known only at run time. This is all of Tenon that touches libffi.
final class ForeignFunction: @unchecked Sendable {
    /// How any pointer is passed.
    static let pointer: ValueType = .string

    private let address: @convention(c) () -> Void
    private let interface: UnsafeMutablePointer<ffi_cif>
    /// Holds the interface and its types, which are never changed after `init`.
    private let arena = Arena()

    init(_ address: @escaping @convention(c) () -> Void, parameters: [ValueType], result: ValueType?) throws {
        self.address = address
        interface = arena.copy([ffi_cif()])
        let types = arena.copy(parameters.map { Optional(describe($0)) })
        guard ffi_prep_cif(interface, FFI_DEFAULT_ABI, UInt32(parameters.count), describe(result), types) == FFI_OK
        else { throw TenonError(.invalidPlugin, "libffi cannot call a function with this signature.") }
    }

    /// Calls the function with the value at each address, and returns the `errno` that it left.
    func call(_ arguments: [UnsafeMutableRawPointer], result: UnsafeMutableRawPointer) -> Int32 {
        var addresses: [UnsafeMutableRawPointer?] = arguments
        return addresses.withUnsafeMutableBufferPointer { addresses in
            errno = 0
            ffi_call(interface, address, result, addresses.baseAddress)
            return errno
        }
    }

    private func describe(_ type: ValueType?) -> UnsafeMutablePointer<ffi_type> {
        switch type {
        case nil: return tenon_ffi_type(FFI_TYPE_VOID)
        case .bool: return tenon_ffi_type(FFI_TYPE_UINT8)
        case .float: return tenon_ffi_type(FFI_TYPE_FLOAT)
        case .double: return tenon_ffi_type(FFI_TYPE_DOUBLE)
        case .string: return tenon_ffi_type(FFI_TYPE_POINTER)
        case .integer(let type), .enumeration(_, let type):
            let codes: [Int32] =
                type.isSigned
                ? [FFI_TYPE_SINT8, FFI_TYPE_SINT16, FFI_TYPE_SINT32, FFI_TYPE_SINT64]
                : [FFI_TYPE_UINT8, FFI_TYPE_UINT16, FFI_TYPE_UINT32, FFI_TYPE_UINT64]
            return tenon_ffi_type(codes[type.size.trailingZeroBitCount])
        case .structure(let members):
            let elements = arena.copy(members.map { Optional(describe($0.type)) } + [nil])
            return arena.copy([ffi_type(size: 0, alignment: 0, type: UInt16(FFI_TYPE_STRUCT), elements: elements)])
        }
    }
}
