//! What `serve` and `studio` have in common: where to listen, and a server that runs until Ctrl-C.

use std::net::IpAddr;
use std::thread;
use std::time::Duration;

use console::style;
use ruleplay_search::threads::thread_count;
use ruleplay_server::{Files, Limits, Server, Settings};

use crate::failure::Failure;
use crate::signals;
use crate::training::EffortArgs;

#[derive(clap::Args)]
pub struct HostArgs {
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 7853)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in everyone on your network
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    host: String,
    /// A name by which the server is reached, such as a tunnel's; may be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// The address of a proxy on another machine, whose word on who calls is taken; may be repeated
    #[arg(long, value_name = "ADDRESS")]
    proxy: Vec<IpAddr>,
    #[command(flatten)]
    training: EffortArgs,
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    let refusal = "give the name alone, as in games.example.org: no https://, port or path";
    (is_name && !text.is_empty()).then(|| text.to_owned()).ok_or(refusal)
}

impl HostArgs {
    pub fn serve(
        &self,
        files: Files,
        greet: impl FnOnce(&Server) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let settings = Settings {
            files,
            host: self.host.clone(),
            port: self.port,
            allowed_hosts: self.allow_host.clone(),
            proxies: self.proxy.clone(),
            limits: Limits::default(),
            coaching: self.training.coaching(thread_count(None)),
        };
        signals::catch();
        let server = Server::start(&settings).map_err(Failure::Refused)?;
        greet(&server)?;
        while !signals::is_interrupted() {
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}

pub fn friends(server: &Server) -> String {
    match server.shared_address() {
        Some(address) => style(address).bold().to_string(),
        None => "cannot reach it; --host 0.0.0.0 lets your network in".to_owned(),
    }
}
