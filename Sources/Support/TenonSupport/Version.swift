/// The release, as `tenon --version` prints it and as protocols that ask for one are told.
package let tenonVersion: String = "1.0.0"
