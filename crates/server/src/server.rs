//! Starts and stops a server.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use ruleplay_catalog::Messages;
use ruleplay_catalog::bots::Coaching;
use ruleplay_core::Diagnostic;
use ruleplay_search::threads::STACK_BYTES;
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;

use crate::budget::Budget;
use crate::http::{self, Hosts, Site};
use crate::registry::Registry;
use crate::services::Services;
use crate::store::Store;
use crate::studio::Workplace;
use crate::{Limits, library};

pub enum Files {
    /// Files and folders of games, which the lobby has besides the bundled ones.
    Lobby { paths: Vec<PathBuf>, database: PathBuf },
    /// A folder to work in. The lobby has only what its owner offers.
    Studio(PathBuf),
}

pub struct Settings {
    pub files: Files,
    /// The address to listen on, or a name for it.
    pub host: String,
    /// 0 takes any free port.
    pub port: u16,
    /// Other names by which the server is called.
    pub allowed_hosts: Vec<String>,
    /// Those whose word on who calls is taken, besides one on this machine.
    pub proxies: Vec<IpAddr>,
    pub limits: Limits,
    pub coaching: Coaching,
}

/// Serves on threads of its own, until it is dropped.
pub struct Server {
    runtime: Option<Runtime>,
    pub(crate) registry: Arc<Registry>,
    bound: SocketAddr,
    workplace: Option<Arc<Workplace>>,
}

impl Server {
    pub fn start(settings: &Settings) -> Result<Server, Messages> {
        let budget = Budget::of_this_process();
        let (library, database, workplace) = match &settings.files {
            Files::Lobby { paths, database } => (library::watch(paths)?, database.clone(), None),
            Files::Studio(folder) => {
                let workplace = Workplace::open(folder, settings.coaching.clone())?;
                (
                    library::follow(workplace.offers.clone(), &[]),
                    workplace.database()?,
                    Some(Arc::new(workplace)),
                )
            }
        };
        let cannot_listen = |error| Messages::from(cannot_listen(settings, &error));
        let listener = TcpListener::bind((settings.host.as_str(), settings.port));
        let listener = listener.map_err(cannot_listen)?;
        let store = Store::open(&database)?;
        let services = Services::new(settings.limits, (budget, &settings.coaching), store, library)
            .map_err(|error| {
                Diagnostic::error(None, format!("cannot start the server's threads: {error}"))
            })?;
        Server::run(settings, listener, Arc::new(Registry::new(services)), workplace)
            .map_err(cannot_listen)
    }

    fn run(
        settings: &Settings,
        listener: TcpListener,
        registry: Arc<Registry>,
        workplace: Option<Arc<Workplace>>,
    ) -> io::Result<Server> {
        // Many systems allow 1,024 open files unless asked for more.
        rlimit::increase_nofile_limit(2 * settings.limits.connections as u64).ok();
        let mut runtime = runtime::Builder::new_multi_thread();
        let budget = registry.services.budget;
        runtime.worker_threads(budget.network).max_blocking_threads(budget.tables);
        let runtime = runtime.thread_stack_size(STACK_BYTES).enable_all().build()?;
        let mut server =
            Server { runtime: None, registry, bound: listener.local_addr()?, workplace };
        let hosts = Hosts::new(&settings.host, &settings.allowed_hosts, &settings.proxies);
        let site = Site {
            registry: Arc::clone(&server.registry),
            address: server.shared_address(),
            workplace: server.workplace.clone(),
            sockets: Semaphore::new(settings.limits.connections),
        };
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let guests = Arc::clone(&server.registry.services.guests);
        runtime.spawn(http::accept(listener, http::routes(site, hosts), guests));
        runtime.spawn(Arc::clone(&server.registry).close_idle_rooms());
        server.runtime = Some(runtime);
        Ok(server)
    }

    /// Where this machine reaches the server.
    pub fn socket_address(&self) -> SocketAddr {
        let ip = match self.bound.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        SocketAddr::new(ip, self.bound.port())
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.socket_address())
    }

    /// It holds the key.
    pub fn studio_link(&self) -> Option<String> {
        self.workplace.as_ref().map(|it| format!("{}/studio#key={}", self.address(), it.key))
    }

    /// A private file that leads to the link. A browser's command line, which other users can read, must not hold the key.
    pub fn studio_door(&self) -> Result<PathBuf, Diagnostic> {
        let none = || Diagnostic::error(None, "this server has no studio");
        let (workplace, link) = self.workplace.as_ref().zip(self.studio_link()).ok_or_else(none)?;
        workplace.write_door(&link)
    }

    /// Where other machines reach the server, if they can.
    pub fn shared_address(&self) -> Option<String> {
        let mut ip = self.bound.ip();
        if ip.is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            let outward = interfaces.iter().filter(|it| !it.is_loopback() && !it.is_link_local());
            let fitting = outward.filter(|it| it.ip().is_ipv4() || ip.is_ipv6());
            ip = fitting.min_by_key(|it| (!it.is_oper_up(), it.ip().is_ipv6()))?.ip();
        }
        (!ip.is_loopback()).then(|| format!("http://{}", SocketAddr::new(ip, self.bound.port())))
    }

    /// The ids of the games that were found at the given paths.
    pub fn own_games(&self) -> Vec<String> {
        self.registry.services.library().own_games()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.registry.services.store.close();
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn cannot_listen(Settings { host, port, .. }: &Settings, error: &io::Error) -> Diagnostic {
    let refusal = |why: &str| {
        Diagnostic::error(None, format!("cannot listen on `{host}`, port {port}: {why}"))
    };
    match error.kind() {
        ErrorKind::AddrInUse => refusal("another program has that port")
            .hint("stop that one, or choose another with `--port`; `--port 0` takes any free one"),
        ErrorKind::PermissionDenied => {
            refusal("the system does not allow it").hint("choose a `--port` above 1023")
        }
        _ => refusal(&error.to_string())
            .hint("`--host` takes an address of this machine, or 0.0.0.0 for all of them"),
    }
}
