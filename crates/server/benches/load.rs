//! Many tables at a move a second each, over loopback. It starts a server of its own as a second
//! process, stops by itself, and fails if a target is missed.
//!
//!     cargo bench -p ruleplay-server --bench load [-- TABLES [SECONDS]]

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs};

use futures_util::{SinkExt, StreamExt};
use ruleplay_core::Rng;
use ruleplay_server::{Files, Limits, Server, Settings};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// The tables take these in turn. All are played by two.
const GAMES: [&str; 5] = ["connect-four", "othello", "crazy-eights", "love-letter", "format-war"];
const MOST_TABLES: u32 = 4_000;
const MOST_SECONDS: u32 = 600;
const PATIENCE: Duration = Duration::from_secs(30);
const TARGET_LATENCY: Duration = Duration::from_millis(50);
const TARGET_MEGABYTES: f64 = 300.0;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    if let [role, database] = &arguments[..]
        && role == "serve"
    {
        return serve(database);
    }
    let number = |at: usize, usual| arguments.get(at).map_or(Ok(usual), |it| it.parse());
    let (Ok(tables @ 1..=MOST_TABLES), Ok(seconds @ 1..=MOST_SECONDS)) =
        (number(0, 1_000), number(1, 60))
    else {
        eprintln!("give up to {MOST_TABLES} tables, and up to {MOST_SECONDS} seconds");
        return ExitCode::from(2);
    };
    rlimit::increase_nofile_limit(4 * u64::from(MOST_TABLES)).unwrap();
    // A temporary folder may be in memory, where a flush costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("serve").arg(folder.path().join("load.db"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut address = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut address).unwrap();

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut latencies = runtime.block_on(load(address.trim(), tables, seconds));
    let megabytes = peak_megabytes(server.id());
    drop(server.stdin.take());
    server.wait().unwrap();

    latencies.sort();
    let at = |share: f64| latencies[((latencies.len() - 1) as f64 * share).ceil() as usize];
    println!(
        "{tables} tables, {} connections, {} moves in {seconds} s",
        2 * tables,
        latencies.len()
    );
    println!(
        "From move to update: median {:.1?}, 99% {:.1?}, most {:.1?}",
        at(0.5),
        at(0.99),
        at(1.0)
    );
    let memory =
        megabytes.map_or("not known on this system".to_owned(), |it| format!("{it:.0} MB"));
    println!("The server's peak memory: {memory}");
    let is_met = at(0.99) < TARGET_LATENCY && megabytes.is_none_or(|it| it < TARGET_MEGABYTES);
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Ends when the benchmark does, however that ends.
fn serve(database: &str) -> ExitCode {
    let settings = Settings {
        coaching: Default::default(),
        files: Files::Lobby { paths: Vec::new(), database: database.into() },
        host: "127.0.0.1".to_owned(),
        port: 0,
        allowed_hosts: Vec::new(),
        proxies: Vec::new(),
        // All the clients have one address.
        limits: Limits {
            connections_per_guest: Limits::default().connections,
            open_tables_per_guest: Limits::default().open_tables,
            daily_tables_per_guest: Limits::default().stored_tables as u32,
            ..Limits::default()
        },
    };
    let server = Server::start(&settings).unwrap();
    println!("{}", server.socket_address());
    io::stdin().read_to_end(&mut Vec::new()).unwrap();
    ExitCode::SUCCESS
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

async fn load(address: &str, tables: u32, seconds: u32) -> Vec<Duration> {
    let mut pairs = Vec::new();
    for game in GAMES.iter().cycle().take(tables as usize) {
        pairs.push(sit_down(address, game).await);
    }
    let (start, mut phases) = (Instant::now() + Duration::from_secs(1), Rng::chance(1));
    let begin = |(pair, number)| {
        let first = start + Duration::from_micros(phases.below(1_000_000).into());
        tokio::spawn(play(pair, first, seconds, Rng::choices(number)))
    };
    let tasks: Vec<_> = pairs.into_iter().zip(0..).map(begin).collect();
    let mut latencies = Vec::new();
    for task in tasks {
        latencies.extend(task.await.unwrap());
    }
    latencies
}

async fn sit_down(address: &str, game: &str) -> [Player; 2] {
    let mut pair = [Player::connect(address).await, Player::connect(address).await];
    let created = pair[0].ask(json!({ "type": "create", "setup": { "game": game } })).await;
    for (seat, player) in pair.iter_mut().enumerate() {
        let join =
            json!({ "type": "join", "table": created.table, "invitation": created.invitation });
        player.token = player.ask(join).await.token;
        player.ask(json!({ "type": "sit", "seat": seat, "name": "Load" })).await;
    }
    pair[0].ask(json!({ "type": "ping" })).await;
    pair
}

/// Each time runs from when the move was due, so that a stall is charged for the moves that it
/// delays, until both players have the new position and the mover has the acknowledgement.
async fn play(
    mut pair: [Player; 2],
    first: Instant,
    seconds: u32,
    mut choices: Rng,
) -> Vec<Duration> {
    let mut latencies = Vec::new();
    for due in (0..seconds).map(|second| first + Duration::from_secs(second.into())) {
        while pair.iter().all(|player| player.table.legal.is_empty()) {
            rematch(&mut pair).await;
        }
        pair.sort_by_key(|player| player.table.legal.is_empty());
        let [mover, other] = &mut pair;
        let Heard { position, legal, .. } = &mover.table;
        let name = &legal[choices.below(legal.len() as u32) as usize];
        let request = json!({ "type": "move", "position": position, "move": name });
        sleep_until(due).await;
        mover.ask(request).await;
        while other.table.position < mover.table.position {
            other.next().await;
        }
        latencies.push(due.elapsed());
    }
    sleep_until(first + Duration::from_secs(u64::from(seconds) + 1)).await;
    latencies
}

async fn rematch(pair: &mut [Player; 2]) {
    let next = pair[0].ask(json!({ "type": "rematch" })).await.table;
    for player in pair {
        player.ask(json!({ "type": "join", "table": next, "token": player.token })).await;
    }
}

/// The keys that matter here, of any message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heard {
    r#type: String,
    message: String,
    table: String,
    invitation: Option<String>,
    token: String,
    position: u64,
    legal: Vec<String>,
}

struct Player {
    socket: WebSocketStream<TcpStream>,
    token: String,
    table: Heard,
}

impl Player {
    async fn connect(address: &str) -> Player {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let url = format!("ws://{address}/api/v1/socket");
        let config = WebSocketConfig::default().read_buffer_size(16 << 10);
        let (socket, _) = client_async_with_config(url, stream, Some(config)).await.unwrap();
        Player { socket, token: String::new(), table: Heard::default() }
    }

    async fn ask(&mut self, request: Value) -> Heard {
        self.socket.send(Message::text(request.to_string())).await.unwrap();
        loop {
            if let Some(answer) = self.next().await {
                return answer;
            }
        }
    }

    /// Reads one message, and returns it if it is an answer.
    async fn next(&mut self) -> Option<Heard> {
        let message = timeout(PATIENCE, self.socket.next()).await.expect("the server answers");
        let Message::Text(text) = message.unwrap().unwrap() else { return None };
        let heard: Heard = serde_json::from_str(&text).unwrap();
        match heard.r#type.as_str() {
            "ok" => return Some(heard),
            "refused" => panic!("refused: {}", heard.message),
            "table" => self.table = heard,
            _ => {}
        }
        None
    }
}
