use crate::{Call, Json, Result};

/// What a call would do, for the user to approve.
#[derive(Clone, Debug)]
pub struct Preview {
    kind: &'static str,
    text: String,
    plan: Json,
}

impl Preview {
    /// Makes a preview in the tool's own words, such as "Cancel: Gym, Tuesday 18:00".
    pub fn text(text: impl Into<String>) -> Preview {
        Preview { kind: "text", text: text.into(), plan: Json::Null }
    }

    /// Makes a preview that is a unified diff.
    pub fn diff(diff: impl Into<String>) -> Preview {
        Preview { kind: "diff", ..Preview::text(diff) }
    }

    /// Adds what the call needs in order to do exactly this. It gets that from [`Call::plan`].
    pub fn plan(self, plan: Json) -> Preview {
        Preview { plan, ..self }
    }

    pub(crate) fn into_json(self) -> Json {
        Json::object([(self.kind, Json::String(self.text)), ("plan", self.plan)])
    }
}

impl Call<'_> {
    /// The plan of the preview that the user approved, which is `Null` if the call had none.
    pub fn plan(&self) -> Result<Json> {
        self.request("call.plan", &Json::object([]))
    }

    /// Has the host keep an object, which the tool's [undo](crate::Tool::undo) gets as its arguments. Call this before
    /// the change, so that one which is interrupted can be reverted too.
    pub fn keep_undo(&self, record: Json) -> Result<()> {
        self.request("call.undo", &Json::object([("record", record)])).map(drop)
    }
}
