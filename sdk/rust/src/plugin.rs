use crate::{Json, Tool};

/// A named set of tools, and what they need from the user.
#[derive(Default)]
pub struct Plugin {
    pub(crate) tools: Vec<Tool>,
    name: String,
    description: String,
    instructions: String,
    lookup: Option<String>,
    worked_examples: Vec<Json>,
    config: Vec<(String, Json)>,
    secrets: Vec<Json>,
    read: Vec<Json>,
    write: Vec<Json>,
    network: bool,
    version: Option<String>,
    programs: Vec<Json>,
    hosts: Vec<Json>,
    stores_data: bool,
    concurrent: bool,
}

impl Plugin {
    /// Makes a plugin without tools.
    pub fn new(name: &str) -> Plugin {
        Plugin { name: name.into(), ..Plugin::default() }
    }

    /// Says what the plugin is for.
    pub fn description(mut self, description: &str) -> Plugin {
        self.description = description.into();
        self
    }

    /// Gives a sentence or two that the model reads along with the tools.
    pub fn instructions(mut self, instructions: &str) -> Plugin {
        self.instructions = instructions.into();
        self
    }

    /// Names a tool that changes nothing, which the host calls with each message of the user's.
    pub fn lookup(mut self, tool: &str) -> Plugin {
        self.lookup = Some(tool.into());
        self
    }

    /// Adds a whole turn that shows a small model how to use the tools. Panics if `example` is not JSON.
    pub fn worked_example(mut self, example: &str) -> Plugin {
        self.worked_examples.push(crate::tool::literal(example));
        self
    }

    /// Adds a tool.
    pub fn tool(mut self, tool: Tool) -> Plugin {
        self.tools.push(tool);
        self
    }

    /// Declares a setting. Without a default, the user must give it.
    pub fn setting(mut self, key: &str, description: &str, default: Option<&str>) -> Plugin {
        let default = default.map(|value| ("default", value.into()));
        self.config.push((key.into(), Json::object([("description", description.into())].into_iter().chain(default))));
        self
    }

    /// Declares a secret, by the name of its environment variable.
    pub fn secret(mut self, name: &str) -> Plugin {
        self.secrets.push(name.into());
        self
    }

    /// Declares a file or folder that the tools read. `{key}` stands for a setting's value.
    pub fn reads(mut self, path: &str) -> Plugin {
        self.read.push(path.into());
        self
    }

    /// Declares a file or folder that the tools write. `{key}` stands for a setting's value.
    pub fn writes(mut self, path: &str) -> Plugin {
        self.write.push(path.into());
        self
    }

    /// Declares that the tools use the network.
    pub fn uses_network(mut self) -> Plugin {
        self.network = true;
        self
    }

    /// Names this release, as in `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Plugin {
        self.version = Some(version.into());
        self
    }

    /// Declares a program that the tools [run](crate::Call::run).
    pub fn runs(mut self, program: &str) -> Plugin {
        self.programs.push(program.into());
        self
    }

    /// Declares a host that the tools [fetch](crate::Call::fetch) from. `{key}` stands for a setting's value.
    pub fn reaches(mut self, host: &str) -> Plugin {
        self.hosts.push(host.into());
        self
    }

    /// Declares a host, and a secret that Tenon puts in a header after `prefix` and never shows the plugin.
    pub fn reaches_with_secret(mut self, host: &str, secret: &str, header: &str, prefix: &str) -> Plugin {
        let members = [("host", host), ("secret", secret), ("header", header), ("prefix", prefix)];
        self.hosts.push(Json::object(members.map(|(key, value)| (key, value.into()))));
        self
    }

    /// Declares that the tools keep files in their [private folder](crate::Call::data_folder), which needs no grant.
    pub fn stores_data(mut self) -> Plugin {
        self.stores_data = true;
        self
    }

    /// Lets a session's calls overlap. Say so only if they share nothing, files included, or guard what they share.
    pub fn concurrent(mut self) -> Plugin {
        self.concurrent = true;
        self
    }

    pub(crate) fn manifest(&self) -> Json {
        let permissions = Json::object([
            ("read", Json::Array(self.read.clone())),
            ("write", Json::Array(self.write.clone())),
            ("network", Json::Bool(self.network)),
            ("run", Json::Array(self.programs.clone())),
            ("hosts", Json::Array(self.hosts.clone())),
            ("data", Json::Bool(self.stores_data)),
        ]);
        Json::object([
            ("name", self.name.as_str().into()),
            ("version", self.version.as_deref().map_or(Json::Null, Json::from)),
            ("description", self.description.as_str().into()),
            ("instructions", self.instructions.as_str().into()),
            ("lookup", self.lookup.as_deref().map_or(Json::Null, Json::from)),
            ("worked_examples", Json::Array(self.worked_examples.clone())),
            ("concurrent", Json::Bool(self.concurrent)),
            ("config", Json::Object(self.config.clone())),
            ("secrets", Json::Array(self.secrets.clone())),
            ("permissions", permissions),
            ("tools", Json::Array(self.tools.iter().map(Tool::manifest).collect())),
        ])
    }
}
