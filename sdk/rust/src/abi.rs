//! The Rust side of tenon.h, and all of this crate's unsafe code.

use crate::{Call, Json, Plugin, Result};
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ffi::c_void;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{mpsc, Mutex, OnceLock};

const OK: i32 = 0;
const TOOL_ERROR: i32 = 1;
const FORMAT_TEXT: i32 = 0;
const FORMAT_JSON: i32 = 1;

#[repr(C)]
pub(crate) struct Text {
    bytes: *const u8,
    count: usize,
}

impl Text {
    pub(crate) fn new(text: &str) -> Text {
        Text { bytes: text.as_ptr(), count: text.len() }
    }

    fn copy(&self) -> String {
        if self.count == 0 {
            return String::new();
        }
        // SAFETY: the host lends these bytes until the function that received them returns.
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(self.bytes, self.count) }).into_owned()
    }
}

type Reply = extern "C" fn(*mut c_void, i32, Text);

#[repr(C)]
pub(crate) struct Host {
    size: u32,
    complete: extern "C" fn(u64, i32, i32, Text),
    pub(crate) is_cancelled: extern "C" fn(u64) -> i32,
    pub(crate) log: extern "C" fn(u64, i32, Text),
    pub(crate) progress: extern "C" fn(u64, f64, Text),
    request: extern "C" fn(u64, Text, Text, Reply, *mut c_void),
}

impl Host {
    pub(crate) fn request_and_wait(&self, call: u64, method: &str, json: &str) -> Result<String> {
        type Sender = mpsc::Sender<std::result::Result<String, String>>;
        extern "C" fn reply(user: *mut c_void, status: i32, body: Text) {
            // SAFETY: `user` is the box made below, and the host replies exactly once.
            let sender = unsafe { Box::from_raw(user.cast::<Sender>()) };
            let _ = sender.send(if status == OK { Ok(body.copy()) } else { Err(body.copy()) });
        }
        let (sender, receiver): (Sender, _) = mpsc::channel();
        (self.request)(call, Text::new(method), Text::new(json), reply, Box::into_raw(Box::new(sender)).cast());
        Ok(receiver.recv()??)
    }
}

pub(crate) struct Session {
    pub(crate) host: &'static Host,
    pub(crate) id: u64,
    pub(crate) settings: Json,
    pub(crate) state: Mutex<HashMap<TypeId, Box<dyn Any + Send>>>,
}

#[repr(C)]
pub struct Table {
    size: u32,
    manifest: Text,
    open: extern "C" fn(&'static Host, u64, Text, Reply, *mut c_void) -> Box<Session>,
    call: extern "C" fn(&Session, u64, Text, Text),
    cancel: Option<extern "C" fn(&Session, u64)>,
    close: extern "C" fn(Box<Session>),
}

// SAFETY: a table never changes, and its only pointer is to a manifest that is never freed.
unsafe impl Send for Table {}
unsafe impl Sync for Table {}

static EXPORT: OnceLock<(Plugin, Table)> = OnceLock::new();

pub fn table(make: fn() -> Plugin) -> *const Table {
    let export = || {
        let plugin = make();
        let manifest = Text::new(Box::leak(plugin.manifest().to_string().into_boxed_str()));
        (plugin, Table { size: std::mem::size_of::<Table>() as u32, manifest, open, call, cancel: None, close })
    };
    catch_unwind(|| &EXPORT.get_or_init(export).1 as *const Table).unwrap_or(std::ptr::null())
}

extern "C" fn open(host: &'static Host, id: u64, settings: Text, _: Reply, _: *mut c_void) -> Box<Session> {
    let settings = Json::parse(&settings.copy()).unwrap_or(Json::Null);
    Box::new(Session { host, id, settings, state: Mutex::default() })
}

extern "C" fn call(session: &Session, id: u64, tool: Text, arguments: Text) {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        run(session, id, &tool.copy(), &arguments.copy()).map_err(|error| error.to_string())
    }));
    let (status, (format, body)) = match outcome {
        Ok(Ok(output)) => (OK, output),
        Ok(Err(message)) => (TOOL_ERROR, (FORMAT_TEXT, message)),
        Err(panic) => (TOOL_ERROR, (FORMAT_TEXT, format!("The tool panicked: {}", panic_message(&*panic)))),
    };
    (session.host.complete)(id, status, format, Text::new(&body));
}

extern "C" fn close(session: Box<Session>) {
    let _ = catch_unwind(AssertUnwindSafe(|| drop(session)));
}

/// Gives the output's format and its text.
fn run(session: &Session, id: u64, name: &str, arguments: &str) -> Result<(i32, String)> {
    let (name, action) = name.split_once('.').unwrap_or((name, ""));
    let tool = EXPORT.get().and_then(|export| export.0.tools.iter().find(|tool| tool.name == name));
    let tool = tool.ok_or("There is no such tool.")?;
    let call = Call { session, id, arguments: Json::parse(arguments).ok_or("The arguments are not JSON.")? };
    match (action, tool.preview, tool.undo) {
        ("", ..) => Ok((FORMAT_TEXT, (tool.run)(&call)?)),
        ("preview", Some(preview), _) => Ok((FORMAT_JSON, preview(&call)?.into_json().to_string())),
        ("undo", _, Some(undo)) => Ok((FORMAT_TEXT, undo(&call)?)),
        _ => Err("There is no such tool.".into()),
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
