use crate::abi::{Session, Text};
use crate::{Json, Result};
use std::any::TypeId;
use std::sync::PoisonError;

/// How much a log message matters.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// Of use to the plugin's author.
    Debug,
    /// Ordinary news.
    Info,
    /// Something that the user may want to fix.
    Warning,
    /// Something that went wrong.
    Error,
}

/// One running call: its arguments, and the host's services.
pub struct Call<'a> {
    pub(crate) session: &'a Session,
    pub(crate) id: u64,
    pub(crate) arguments: Json,
}

impl Call<'_> {
    /// An argument as JSON, which is `Null` if it was left out.
    pub fn argument(&self, name: &str) -> &Json {
        self.arguments.get(name)
    }

    /// A string argument.
    pub fn string(&self, name: &str) -> Result<&str> {
        Ok(self.argument(name).as_str().ok_or_else(|| format!("{name} must be a string."))?)
    }

    /// An integer argument.
    pub fn integer(&self, name: &str) -> Result<i64> {
        Ok(self.argument(name).as_i64().ok_or_else(|| format!("{name} must be an integer that fits 64 bits."))?)
    }

    /// A number argument.
    pub fn number(&self, name: &str) -> Result<f64> {
        Ok(self.argument(name).as_f64().ok_or_else(|| format!("{name} must be a number."))?)
    }

    /// A Boolean argument.
    pub fn boolean(&self, name: &str) -> Result<bool> {
        match self.argument(name) {
            Json::Bool(value) => Ok(*value),
            _ => Err(format!("{name} must be true or false.").into()),
        }
    }

    /// The value of a setting that the plugin declares.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.session.settings.get("config").get(key).as_str()
    }

    /// The value of a secret that the plugin declares.
    pub fn secret(&self, name: &str) -> Option<&str> {
        self.session.settings.get("secrets").get(name).as_str()
    }

    /// Runs `body` with the session's own value of a type, which starts as its default. Do not nest these.
    pub fn with_state<T: Default + Send + 'static, R>(&self, body: impl FnOnce(&mut T) -> R) -> R {
        let mut values = self.session.state.lock().unwrap_or_else(PoisonError::into_inner);
        let value = values.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        body(value.downcast_mut().expect("values are keyed by their type"))
    }

    /// Whether the host no longer wants the result. A long call should check this, and return.
    pub fn is_cancelled(&self) -> bool {
        (self.session.host.is_cancelled)(self.id) != 0
    }

    /// Records a message for the user. The model never sees it.
    pub fn log(&self, level: Level, message: &str) {
        (self.session.host.log)(self.session.id, level as i32, Text::new(message));
    }

    /// Reports how far the call has come, from 0 to 1.
    pub fn progress(&self, fraction: f64, message: &str) {
        (self.session.host.progress)(self.id, fraction, Text::new(message));
    }

    /// Identifies this call, and stays the same if it is run again. Use it as an idempotency key.
    pub fn call_id(&self) -> Result<String> {
        let id = self.request("call.id", &Json::object([]))?;
        Ok(id.as_str().ok_or("The host's answer is not a string.")?.to_owned())
    }

    /// Asks the host for a service, such as `session.ask`, and waits for the answer.
    pub fn request(&self, method: &str, parameters: &Json) -> Result<Json> {
        let answer = self.session.host.request_and_wait(self.id, method, &parameters.to_string())?;
        Ok(Json::parse(&answer).ok_or("The host's answer is not JSON.")?)
    }
}
