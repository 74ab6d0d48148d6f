//! Write tools for Tenon as a Rust dynamic library. A panic in a tool becomes an error that the model reads.
//!
//! ```
//! use tenon::{Plugin, Tool};
//!
//! fn plugin() -> Plugin {
//!     let greet = Tool::new("greet", "Greet someone.", |call| Ok(format!("Hello, {}!", call.string("name")?)));
//!     Plugin::new("greeter").tool(greet.string("name", "Whom to greet."))
//! }
//!
//! tenon::export!(plugin);
//! ```

#![warn(missing_docs)]

#[doc(hidden)]
pub mod abi;
mod call;
mod changes;
mod json;
mod plugin;
mod services;
mod tool;

pub use call::{Call, Level};
pub use changes::Preview;
pub use json::Json;
pub use plugin::Plugin;
pub use services::{escape, Embeddings, ProgramResult, Response};
pub use tool::Tool;

/// What a tool returns. The error's message goes back to the model.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Exports the [`Plugin`] that a function returns. Use it once, in a `cdylib` crate.
#[macro_export]
macro_rules! export {
    ($plugin:path) => {
        /// The entry point that Tenon looks up.
        #[no_mangle]
        pub extern "C" fn tenon_plugin_v1() -> *const $crate::abi::Table {
            $crate::abi::table($plugin)
        }
    };
}
