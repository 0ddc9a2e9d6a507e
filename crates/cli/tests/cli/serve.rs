//! `ruleplay serve`, as a process. The protocol's own tests are in the server's crate.

#[allow(dead_code)]
#[path = "../../../server/src/tests/client.rs"]
pub mod client;

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread;

use ruleplay_core::Rng;
use serde_json::{Value, json};

use crate::{Desk, PATIENCE};
use client::Client;

const KILLS: usize = 20;
const TABLES: usize = 4;

/// It never ends, and its position tells every move that was made, in order.
const TALLY: &str = "GAME Tally PLAYERS 1 { sum = 0  die = 0 }
RULES { SELECT NUMBER AS n IN 1 TO 9  me.sum = (me.sum * 10 + n) % 1000003  ROLL 1 TO 1000 AS me.die  END TURN }";

pub struct Running {
    child: Child,
    pub address: SocketAddr,
}

impl Running {
    pub fn start(desk: &Desk, file: &str) -> Running {
        Running::of(desk.command(&format!("serve {file} --port 0 --json")))
    }

    fn of(mut command: Command) -> Running {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let greeting: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(greeting["shared_address"], Value::Null);
        let address = greeting["address"].as_str().unwrap().replace("http://", "").parse().unwrap();
        Running { child, address }
    }
}

impl Drop for Running {
    /// With the signal that cannot be caught.
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

struct Player {
    keys: Value,
    /// The scene after each move that is known to be stored, and at the start.
    scenes: Vec<Value>,
    choices: Rng,
}

impl Player {
    /// Comes back to the seat, and finds every acknowledged move there.
    fn rejoin(&mut self, address: SocketAddr) -> Client {
        let mut client = Client::connect(address);
        client.join(&self.keys);
        let (known, stored) =
            (self.scenes.len() - 1, client.table["moves_played"].as_u64().unwrap());
        assert_eq!(client.table["viewer"], 0);
        // The move that was under way may have been stored without its answer.
        assert!(
            [known, known + 1].contains(&(stored as usize)),
            "{known} acknowledged, {stored} stored"
        );
        let review = client.ok(json!({ "type": "review", "moves_played": known }));
        assert_eq!(review["scene"], self.scenes[known]);
        self.scenes.extend((stored as usize > known).then(|| client.table["scene"].clone()));
        client
    }

    fn play_until_cut_off(&mut self, mut client: Client, acknowledged: &Sender<()>) {
        while let Some(answer) = client.ask(client.moving(&self.choices.between(1, 9).to_string()))
        {
            if answer["code"] != "too_fast" {
                assert_eq!(answer["type"], "ok", "{answer}");
                self.scenes.push(client.table["scene"].clone());
                acknowledged.send(()).unwrap();
            }
        }
    }
}

#[test]
fn a_server_that_is_killed_in_mid_play_loses_no_acknowledged_move() {
    let desk = Desk::new().with("tally.bgl", TALLY);
    let mut server = Running::start(&desk, "tally.bgl");
    assert!(server.address.ip().is_loopback());
    let sit_down = |number| {
        let mut client = Client::connect(server.address);
        let created = client.ok(json!({ "type": "create", "setup": { "game": "tally.bgl" } }));
        let keys = client.join(&created);
        client.sit(0);
        Player { keys, scenes: vec![client.table["scene"].clone()], choices: Rng::choices(number) }
    };
    let mut players: Vec<_> = (0..TABLES as u64).map(sit_down).collect();
    let (mut moments, mut least_moves) = (Rng::chance(1), 0);
    for _ in 0..KILLS {
        let clients: Vec<_> = players.iter_mut().map(|it| it.rejoin(server.address)).collect();
        let (acknowledged, acknowledgements) = mpsc::channel();
        thread::scope(|scope| {
            for (player, client) in players.iter_mut().zip(clients) {
                scope.spawn(|| player.play_until_cut_off(client, &acknowledged));
            }
            let moves = moments.between(5, 60) as usize;
            let is_reached = (0..moves).all(|_| acknowledgements.recv_timeout(PATIENCE).is_ok());
            drop(server);
            assert!(is_reached);
            least_moves += moves;
        });
        server = Running::start(&desk, "tally.bgl");
    }
    players.iter_mut().for_each(|player| drop(player.rejoin(server.address)));
    let moves = players.iter().map(|player| player.scenes.len() - 1).sum::<usize>();
    println!("{moves} moves outlived {KILLS} kills");
    assert!(moves >= least_moves);
}

/// Only the first of its 100 moves wins, so a bot that played at random would be found out.
#[cfg(target_os = "linux")]
#[test]
fn under_a_cap_on_address_space_no_table_is_refused_and_every_bot_thinks() {
    let rules = "GAME Needle PLAYERS 2
        RULES { SELECT NUMBER AS n IN 1 TO 100  IF n == 1 { WIN } ELSE { LOSE } }";
    let (desk, mut shell) = (Desk::new().with("needle.bgl", rules), Command::new("sh"));
    let line = "ulimit -v 1000000; exec \"$0\" serve needle.bgl --port 0 --json";
    shell.args(["-ec", line, env!("CARGO_BIN_EXE_ruleplay")]).current_dir(desk.0.path());
    let (server, all_here) = (Running::of(shell), std::sync::Barrier::new(8));
    let visit = |mut client: Client| {
        all_here.wait();
        for game in ["hearts", "needle.bgl", "needle.bgl"] {
            let seats = if game == "hearts" { vec!["person"; 4] } else { vec!["mcts:500"; 2] };
            let keys =
                client.ok(json!({ "type": "create", "setup": { "game": game }, "seats": seats }));
            client.join(&keys);
            if game != "hearts" {
                client.until(|it| it.table["status"] == "over");
                assert_eq!(client.table["results"], json!(["win", "loss"]));
            }
        }
    };
    thread::scope(|scope| {
        for client in [(); 8].map(|()| Client::connect(server.address)) {
            scope.spawn(|| visit(client));
        }
    });
}

#[test]
fn what_keeps_it_from_starting_is_said() {
    let (desk, taken) =
        (Desk::new().with("tally.bgl", TALLY), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    desk.run(&format!("serve --port {port}")).exits(1).says("another program has that port");
    desk.run("serve taly.bgl --port 0").exits(1).says("did you mean `tally.bgl`?");
    desk.run("serve --port 0 --db tally.bgl").exits(1).says("it is not a database");
    desk.run("serve --port 0 --db no/such.db").exits(1).says("cannot keep tables in `no/such.db`");
    desk.run("serve --allow-host https://games.example").exits(2).says("give the name alone");
}
