//! One game at one terminal: whose view is shown, who must act, the log, the clock and the record.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use ruleplay_catalog::{Destination, Record, fresh_key};
use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Beat, Diagnostic, Event, EventKind, IllegalMove, Rng, Seat, SeatSet, Seed, Status, TIMEOUT,
    Viewer, game_seed,
};
use ruleplay_search::seats::{Bot, Halt, bot_rng};
use ruleplay_search::threads::STACK_BYTES;
use ruleplay_search::{AnyMatch, Forfeit, Forfeits, Ruling};

use super::Occupant;
use super::hint::{Hint, find_hint};

pub struct Setup {
    pub seats: Vec<Occupant>,
    /// The bot that gives hints.
    pub adviser: Bot,
    pub clock: Option<Duration>,
    pub file: Option<Destination>,
    /// Whether a restart has the same rolls and shuffles.
    pub keeps_seed: bool,
}

/// What the game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Person(Seat),
    Bot(Seat),
    /// The viewer has just seen a secret, and may look on until they hand over to this seat.
    LastLook(Seat),
    /// No secret is shown until this seat says that they are alone at the screen.
    HandOver(Seat),
    Nothing,
}

/// What one viewer saw of one move, or of the setup.
pub type Entry = Vec<Event>;

/// For the setup, and then each move.
#[derive(Default)]
struct History {
    /// The seat that had to decide after it, if any.
    movers: Vec<Seat>,
    /// For the spectator and each person.
    logs: Vec<(Viewer, Vec<Entry>)>,
}

impl History {
    fn note(&mut self, play: &dyn AnyMatch) {
        if let Status::Playing(seat) = play.status() {
            self.movers.push(seat);
        }
        for (viewer, log) in &mut self.logs {
            log.push(play.log(*viewer));
        }
    }
}

pub struct LocalGame {
    current: Box<dyn AnyMatch>,
    record: Record,
    setup: Setup,
    history: History,
    viewer: Viewer,
    /// The viewer saw a secret since their last decision.
    has_news: bool,
    scene: Scene,
    /// How long it takes to read of the last move.
    stay: Duration,
    /// The people who ran out of time, and whose seats the adviser plays.
    forfeits: Forfeits,
    deadline: Option<Instant>,
    /// The game that a restart ended, until someone moves in the new one.
    abandoned: Option<Record>,
    /// Why the last attempt to save failed.
    pub save_error: Option<Diagnostic>,
}

impl LocalGame {
    pub fn new(current: Box<dyn AnyMatch>, record: Record, setup: Setup) -> LocalGame {
        let mut game = LocalGame {
            current,
            record,
            setup,
            history: History::default(),
            viewer: Viewer::Spectator,
            has_news: false,
            scene: Scene::default(),
            stay: Duration::ZERO,
            forfeits: Forfeits::default(),
            deadline: None,
            abandoned: None,
            save_error: None,
        };
        game.replay();
        game
    }

    pub fn current(&self) -> &dyn AnyMatch {
        &*self.current
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn file(&self) -> Option<&Path> {
        self.setup.file.as_ref().map(Destination::path)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn stay(&self) -> Duration {
        self.stay
    }

    pub fn has_clock(&self) -> bool {
        self.setup.clock.is_some()
    }

    pub fn scene_during(&self, step: usize) -> Option<Scene> {
        self.current.scene_during(self.viewer, step).map(|scene| self.with_seats(scene))
    }

    pub fn log(&self) -> &[Entry] {
        self.history
            .logs
            .iter()
            .find(|(viewer, _)| *viewer == self.viewer)
            .map_or(&[], |(_, log)| log)
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn wait(&self) -> Wait {
        let Status::Playing(seat) = self.current.status() else { return Wait::Nothing };
        match self.occupant(seat) {
            _ if self.ruling().is_some() => Wait::Nothing,
            Occupant::Bot(_) => Wait::Bot(seat),
            Occupant::Human if self.viewer == Viewer::Seat(seat) => Wait::Person(seat),
            Occupant::Human if self.viewer == Viewer::Spectator => Wait::HandOver(seat),
            Occupant::Human => Wait::LastLook(seat),
        }
    }

    fn occupant(&self, seat: Seat) -> Occupant {
        match self.forfeits.of(seat) {
            Some(_) => Occupant::Bot(self.setup.adviser.clone()),
            None => self.setup.seats[seat].clone(),
        }
    }

    fn ruling(&self) -> Option<Ruling> {
        self.forfeits
            .ruling(&*self.current, SeatSet(self.people().map(|it| SeatSet::only(it).0).sum()))
    }

    pub fn has_people(&self) -> bool {
        self.people().next().is_some()
    }

    fn people(&self) -> impl Iterator<Item = Seat> {
        (0..self.setup.seats.len()).filter(|&seat| self.setup.seats[seat] == Occupant::Human)
    }

    /// Whether someone at the screen could see what is not theirs to see.
    pub fn guards_secrets(&self) -> bool {
        self.current.facts().hidden_information && self.people().count() > 1
    }

    /// Ends a last look or a hand-over.
    pub fn proceed(&mut self) {
        self.viewer = match self.wait() {
            Wait::LastLook(_) => Viewer::Spectator,
            Wait::HandOver(seat) => Viewer::Seat(seat),
            _ => return,
        };
        self.has_news = false;
        self.refresh();
    }

    /// Plays a move for whoever must decide. Returns what those at the screen should see first.
    pub fn play(&mut self, typed: &str) -> Result<Vec<Beat>, IllegalMove> {
        let name = self.current.check(typed)?;
        if let Wait::Person(_) = self.wait() {
            (self.has_news, self.abandoned) = (false, None);
        }
        self.current.apply(&name)?;
        self.history.note(&*self.current);
        self.record.moves.push(name);
        // What a person chose is no news to them.
        let news = |viewer| {
            let mut events = self.current.events(viewer);
            events.retain(|event| event.kind != EventKind::Choice);
            events
        };
        self.has_news |= news(self.viewer) != news(Viewer::Spectator);
        let beats = self.current.story(self.viewer).beats.into_iter();
        let beats = beats.map(|beat| Beat { scene: self.with_seats(beat.scene), ..beat }).collect();
        self.refresh();
        self.save_error = self.save().err();
        Ok(beats)
    }

    pub fn time_out(&mut self) -> Vec<Beat> {
        let Some(seat) = self.scene.to_move.filter(|_| !self.current.takes_timeout()) else {
            return self.play(TIMEOUT).expect("only games with time-outs have a clock");
        };
        self.forfeits.0.push((seat, Forfeit::Timeout));
        let text = format!("{}, and a bot plays on", Forfeit::Timeout.sentence(seat));
        for entry in self.history.logs.iter_mut().filter_map(|(_, log)| log.last_mut()) {
            entry.push(Event { kind: EventKind::Out, text: text.clone() });
        }
        self.refresh();
        Vec::new()
    }

    /// Gives the person who must decide their whole time.
    pub fn start_clock(&mut self) {
        let clock = self.setup.clock.filter(|_| matches!(self.wait(), Wait::Person(_)));
        self.deadline = clock.and_then(|clock| Instant::now().checked_add(clock));
    }

    /// Rewinds to just before a person's last decision, or undoes a restart. Returns whether there
    /// was anything to take back.
    pub fn take_back(&mut self) -> bool {
        let is_person = |&seat: &Seat| self.setup.seats[seat] == Occupant::Human;
        let movers = &self.history.movers[..self.record.moves.len()];
        match (movers.iter().rposition(is_person), self.abandoned.take()) {
            (Some(last), _) => self.record.moves.truncate(last),
            (None, Some(abandoned)) => self.record = abandoned,
            (None, None) => return false,
        }
        self.replay();
        true
    }

    pub fn restart(&mut self) {
        if self.abandoned.is_none() && !self.record.moves.is_empty() {
            self.abandoned = Some(self.record.clone());
        }
        self.record.moves.clear();
        if !self.setup.keeps_seed {
            self.record.seed = fresh_key().expect("the system gave a key before");
        }
        self.replay();
    }

    /// After a restart the file keeps the old game, until someone moves in the new one.
    pub fn save(&self) -> Result<(), Diagnostic> {
        let record = self.abandoned.as_ref().filter(|_| self.has_people()).unwrap_or(&self.record);
        self.setup.file.as_ref().map_or(Ok(()), |file| file.save(record))
    }

    /// The move of the bot in a seat, from a thread of its own.
    pub fn ask_bot(&self, seat: Seat) -> Receiver<String> {
        let Occupant::Bot(bot) = self.occupant(seat) else { unreachable!("a bot is waited for") };
        self.in_background(move |current, rng| current.think(&bot, rng, Halt::default()))
    }

    pub fn ask_hint(&self) -> Receiver<Hint> {
        let adviser = self.setup.adviser.clone();
        self.in_background(move |current, rng| find_hint(current, &adviser, rng))
    }

    /// The generator depends on the position's number, so that a resumed game goes on as it would
    /// have.
    fn in_background<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn AnyMatch, &mut Rng) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (current, (sender, receiver)) = (self.current.copy(), mpsc::channel());
        let played = self.record.moves.len();
        let mut rng = match self.record.seed {
            Seed::Number(seed) => bot_rng(game_seed(seed, played as u64), 0),
            key => bot_rng(key, played),
        };
        // Nobody may be waiting any more.
        let work = move || drop(sender.send(job(&*current, &mut rng)));
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        thread.expect("the system gives no thread to think on");
        receiver
    }

    fn replay(&mut self) {
        let viewers = self.people().map(Viewer::Seat).chain([Viewer::Spectator]);
        let logs = viewers.map(|viewer| (viewer, Vec::new())).collect();
        self.history = History { movers: Vec::new(), logs };
        let first = self.people().next().filter(|_| !self.guards_secrets());
        (self.viewer, self.has_news) = (first.map_or(Viewer::Spectator, Viewer::Seat), false);
        let Record { seed, moves, .. } = &self.record;
        let replayed = self.current.replay(*seed, moves, &mut |_, play| self.history.note(play));
        replayed.expect("these moves were played");
        self.forfeits = Forfeits::default();
        self.refresh();
        self.save_error = self.save().err();
    }

    /// Turns to the person who must decide, as far as secrets allow, and starts their clock.
    fn refresh(&mut self) {
        match self.wait() {
            Wait::LastLook(seat) | Wait::HandOver(seat) if !self.guards_secrets() => {
                self.viewer = Viewer::Seat(seat);
            }
            Wait::LastLook(_) if !self.has_news => self.viewer = Viewer::Spectator,
            _ => {}
        }
        let Beat { scene, stay } = self.current.story(self.viewer).outcome;
        (self.scene, self.stay) = (self.with_seats(scene), stay);
        self.ruling().iter().for_each(|ruling| ruling.announce(&mut self.scene));
        self.start_clock();
    }

    fn with_seats(&self, mut scene: Scene) -> Scene {
        // People who share a screen would have it spin at each turn.
        if self.people().count() == 1 {
            scene.face_viewer();
        }
        for panel in &mut scene.panels {
            if panel.seat.is_some_and(|seat| self.occupant(seat) != Occupant::Human) {
                panel.title = format!("{} (bot)", panel.title).trim_start().to_owned();
            }
        }
        scene
    }
}
